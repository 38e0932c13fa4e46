-- An index for each list, so that a page is found without reading the rows around it.

-- +goose Up
CREATE INDEX shopreview_by_type ON tb_shop (type_id, id);
CREATE INDEX shopreview_by_y ON tb_shop (type_id, y, x);
CREATE INDEX shopreview_by_comments ON tb_shop (type_id, comments DESC, id, y, x);
CREATE INDEX shopreview_by_score ON tb_shop (type_id, score DESC, id, y, x);
CREATE INDEX shopreview_by_sold ON tb_shop (sold DESC);
CREATE INDEX shopreview_by_likes ON tb_blog (liked DESC);
CREATE INDEX shopreview_by_user ON tb_blog (user_id);
CREATE INDEX shopreview_by_shop ON tb_blog (shop_id);
CREATE INDEX shopreview_of_shop ON tb_voucher (shop_id);

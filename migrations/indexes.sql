-- One index per line. An index makes a query quick, but no query depends on one for its result.
-- None is unique, because learners' own experiments have left duplicate rows in the course's tables.

CREATE INDEX shopreview_by_type ON tb_shop (type_id, id);
CREATE INDEX shopreview_by_y ON tb_shop (type_id, y, x);
CREATE INDEX shopreview_by_x ON tb_shop (type_id, x, y);
CREATE INDEX shopreview_by_comments ON tb_shop (type_id, comments DESC, id, y, x);
CREATE INDEX shopreview_by_score ON tb_shop (type_id, score DESC, id, y, x);
CREATE INDEX shopreview_by_sold ON tb_shop (sold DESC);
CREATE INDEX shopreview_names ON tb_shop (id, name);

CREATE INDEX shopreview_by_likes ON tb_blog (liked DESC);
CREATE INDEX shopreview_by_user ON tb_blog (user_id);
CREATE INDEX shopreview_by_shop ON tb_blog (shop_id);
CREATE INDEX shopreview_likes_of_user ON shopreview_like (user_id);

CREATE INDEX shopreview_of_shop ON tb_voucher (shop_id);
CREATE INDEX shopreview_orders_of_voucher ON tb_voucher_order (voucher_id, user_id);
CREATE INDEX shopreview_orders_of_user ON tb_voucher_order (user_id, id);

CREATE INDEX shopreview_followees ON tb_follow (user_id, follow_user_id);
CREATE INDEX shopreview_fans ON tb_follow (follow_user_id, user_id);
CREATE INDEX shopreview_check_ins ON tb_sign (user_id, date);
CREATE INDEX shopreview_pictures_of_user ON shopreview_picture (user_id);

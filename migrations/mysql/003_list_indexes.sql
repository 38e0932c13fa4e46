-- An index for each list, so that a page is found without reading the rows around it.
-- MySQL has no ADD INDEX IF NOT EXISTS, hence the prepared statements.

-- +goose Up
SET @ddl = IF(EXISTS(SELECT 1 FROM information_schema.statistics WHERE table_schema = DATABASE() AND index_name = 'shopreview_by_type'),
  'DO 0', 'ALTER TABLE tb_shop
    ADD INDEX shopreview_by_type (type_id, id),
    ADD INDEX shopreview_by_y (type_id, y, x),
    ADD INDEX shopreview_by_x (type_id, x, y),
    ADD INDEX shopreview_by_comments (type_id, comments DESC, id, y, x),
    ADD INDEX shopreview_by_score (type_id, score DESC, id, y, x),
    ADD INDEX shopreview_by_sold (sold DESC)');
PREPARE ddl FROM @ddl;
EXECUTE ddl;

SET @ddl = IF(EXISTS(SELECT 1 FROM information_schema.statistics WHERE table_schema = DATABASE() AND index_name = 'shopreview_by_likes'),
  'DO 0', 'ALTER TABLE tb_blog
    ADD INDEX shopreview_by_likes (liked DESC),
    ADD INDEX shopreview_by_user (user_id),
    ADD INDEX shopreview_by_shop (shop_id)');
PREPARE ddl FROM @ddl;
EXECUTE ddl;

SET @ddl = IF(EXISTS(SELECT 1 FROM information_schema.statistics WHERE table_schema = DATABASE() AND index_name = 'shopreview_of_shop'),
  'DO 0', 'ALTER TABLE tb_voucher
    ADD INDEX shopreview_of_shop (shop_id)');
PREPARE ddl FROM @ddl;
EXECUTE ddl;

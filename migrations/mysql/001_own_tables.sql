-- The tables that the course does not have.

-- +goose Up
CREATE TABLE IF NOT EXISTS shopreview_setting (
  name  varchar(32)  NOT NULL PRIMARY KEY,
  value varchar(255) NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

-- Decide what to seed before 002 creates the course's tables: everything into a database
-- that has none of them, and into a learner's own only the types, if their table is missing.
INSERT IGNORE INTO shopreview_setting
SELECT 'seed', CASE WHEN COUNT(*) = 0 THEN 'all' WHEN SUM(table_name = 'tb_shop_type') = 0 THEN 'types' ELSE 'none' END
FROM information_schema.tables
WHERE table_schema = DATABASE() AND LEFT(table_name, 3) = 'tb_';

INSERT IGNORE INTO shopreview_setting VALUES ('shop_insert_lock', '');

CREATE TABLE IF NOT EXISTS shopreview_hot (
  shop_id      bigint unsigned NOT NULL PRIMARY KEY,
  seconds      bigint          NOT NULL COMMENT 'the logical lifetime',
  from_setting boolean         NOT NULL COMMENT 'named in HOT_SHOPS'
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS shopreview_like (
  id      bigint unsigned NOT NULL AUTO_INCREMENT PRIMARY KEY,
  blog_id bigint unsigned NOT NULL,
  user_id bigint unsigned NOT NULL,
  UNIQUE KEY once_per_user (blog_id, user_id),
  KEY in_order (blog_id, id, user_id)
) ENGINE = InnoDB;

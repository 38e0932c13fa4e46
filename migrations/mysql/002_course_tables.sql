-- The course's tables and columns. A table that is already there is left as it is.

-- +goose Up
CREATE TABLE IF NOT EXISTS tb_shop (
  id           bigint unsigned  NOT NULL AUTO_INCREMENT PRIMARY KEY,
  name         varchar(128)     NOT NULL,
  type_id      bigint unsigned  NOT NULL,
  images       varchar(1024)    NOT NULL,
  area         varchar(128),
  address      varchar(255)     NOT NULL,
  x            double unsigned  NOT NULL,
  y            double unsigned  NOT NULL,
  avg_price    bigint unsigned,
  sold         int unsigned     NOT NULL,
  comments     int unsigned     NOT NULL,
  score        int unsigned     NOT NULL,
  open_hours   varchar(32),
  create_time  timestamp        NULL DEFAULT CURRENT_TIMESTAMP,
  update_time  timestamp        NULL DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

CREATE TABLE IF NOT EXISTS tb_shop_type (
  id           bigint unsigned  NOT NULL AUTO_INCREMENT PRIMARY KEY,
  name         varchar(32),
  icon         varchar(255),
  sort         int unsigned,
  create_time  timestamp        NULL DEFAULT CURRENT_TIMESTAMP,
  update_time  timestamp        NULL DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

CREATE TABLE IF NOT EXISTS tb_user (
  id           bigint unsigned  NOT NULL AUTO_INCREMENT PRIMARY KEY,
  phone        varchar(11)      NOT NULL UNIQUE,
  password     varchar(128)     DEFAULT '',
  nick_name    varchar(32)      DEFAULT '',
  icon         varchar(255)     DEFAULT '',
  create_time  timestamp        NOT NULL DEFAULT CURRENT_TIMESTAMP,
  update_time  timestamp        NOT NULL DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

CREATE TABLE IF NOT EXISTS tb_user_info (
  user_id      bigint unsigned  NOT NULL PRIMARY KEY,
  city         varchar(64),
  introduce    varchar(128),
  fans         int unsigned     DEFAULT 0,
  followee     int unsigned     DEFAULT 0,
  gender       tinyint unsigned DEFAULT 0,
  birthday     date,
  credits      int unsigned     DEFAULT 0,
  level        tinyint unsigned DEFAULT 0,
  create_time  timestamp        NOT NULL DEFAULT CURRENT_TIMESTAMP,
  update_time  timestamp        NOT NULL DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

CREATE TABLE IF NOT EXISTS tb_blog (
  id           bigint unsigned  NOT NULL AUTO_INCREMENT PRIMARY KEY,
  shop_id      bigint           NOT NULL,
  user_id      bigint unsigned  NOT NULL,
  title        varchar(255)     NOT NULL,
  images       varchar(2048)    NOT NULL,
  content      varchar(2048)    NOT NULL,
  liked        int unsigned     DEFAULT 0,
  comments     int unsigned,
  create_time  timestamp        NOT NULL DEFAULT CURRENT_TIMESTAMP,
  update_time  timestamp        NOT NULL DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

CREATE TABLE IF NOT EXISTS tb_voucher (
  id           bigint unsigned  NOT NULL AUTO_INCREMENT PRIMARY KEY,
  shop_id      bigint unsigned,
  title        varchar(255)     NOT NULL,
  sub_title    varchar(255),
  rules        varchar(1024),
  pay_value    bigint unsigned  NOT NULL,
  actual_value bigint           NOT NULL,
  type         tinyint unsigned NOT NULL DEFAULT 0,
  status       tinyint unsigned NOT NULL DEFAULT 1,
  create_time  timestamp        NOT NULL DEFAULT CURRENT_TIMESTAMP,
  update_time  timestamp        NOT NULL DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

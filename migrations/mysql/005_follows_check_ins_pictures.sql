-- The course's tables for follows and check-ins, and ours for pictures. A table that is already there is left as it is.

-- +goose Up
CREATE TABLE IF NOT EXISTS tb_follow (
  id              bigint unsigned  NOT NULL AUTO_INCREMENT PRIMARY KEY,
  user_id         bigint unsigned  NOT NULL,
  follow_user_id  bigint unsigned  NOT NULL,
  create_time     timestamp        NOT NULL DEFAULT CURRENT_TIMESTAMP
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

CREATE TABLE IF NOT EXISTS tb_sign (
  id         bigint unsigned  NOT NULL AUTO_INCREMENT PRIMARY KEY,
  user_id    bigint unsigned  NOT NULL,
  year       year             NOT NULL,
  month      tinyint          NOT NULL,
  date       date             NOT NULL,
  is_backup  tinyint unsigned
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

CREATE TABLE IF NOT EXISTS shopreview_picture (
  name       varchar(64)      NOT NULL PRIMARY KEY,
  user_id    bigint unsigned  NOT NULL,
  bytes      bigint unsigned  NOT NULL,
  in_review  boolean          NOT NULL DEFAULT FALSE
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

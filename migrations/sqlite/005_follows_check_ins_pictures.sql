-- The course's tables for follows and check-ins, and ours for pictures.

-- +goose Up
CREATE TABLE tb_follow (
  id              integer    PRIMARY KEY AUTOINCREMENT,
  user_id         integer    NOT NULL,
  follow_user_id  integer    NOT NULL,
  create_time     timestamp  NOT NULL DEFAULT (datetime('now', 'localtime'))
);

CREATE TABLE tb_sign (
  id         integer    PRIMARY KEY AUTOINCREMENT,
  user_id    integer    NOT NULL,
  year       integer    NOT NULL,
  month      integer    NOT NULL,
  date       date       NOT NULL,
  is_backup  integer
);

CREATE TABLE shopreview_picture (
  name       text     NOT NULL PRIMARY KEY,
  user_id    integer  NOT NULL,
  bytes      integer  NOT NULL,
  in_review  boolean  NOT NULL DEFAULT FALSE
);

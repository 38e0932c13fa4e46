-- The course's tables and columns.

-- +goose Up
CREATE TABLE tb_shop (
  id           integer   PRIMARY KEY AUTOINCREMENT,
  name         text      NOT NULL,
  type_id      integer   NOT NULL,
  images       text      NOT NULL,
  area         text,
  address      text      NOT NULL,
  x            real      NOT NULL,
  y            real      NOT NULL,
  avg_price    integer,
  sold         integer   NOT NULL,
  comments     integer   NOT NULL,
  score        integer   NOT NULL,
  open_hours   text,
  create_time  timestamp DEFAULT (datetime('now', 'localtime')),
  update_time  timestamp DEFAULT (datetime('now', 'localtime'))
);

CREATE TABLE tb_shop_type (
  id           integer   PRIMARY KEY AUTOINCREMENT,
  name         text,
  icon         text,
  sort         integer,
  create_time  timestamp DEFAULT (datetime('now', 'localtime')),
  update_time  timestamp DEFAULT (datetime('now', 'localtime'))
);

CREATE TABLE tb_user (
  id           integer   PRIMARY KEY AUTOINCREMENT,
  phone        text      NOT NULL UNIQUE,
  password     text      DEFAULT '',
  nick_name    text      DEFAULT '',
  icon         text      DEFAULT '',
  create_time  timestamp DEFAULT (datetime('now', 'localtime')),
  update_time  timestamp DEFAULT (datetime('now', 'localtime'))
);

CREATE TABLE tb_user_info (
  user_id      integer   NOT NULL PRIMARY KEY,
  city         text,
  introduce    text,
  fans         integer   DEFAULT 0,
  followee     integer   DEFAULT 0,
  gender       integer   DEFAULT 0,
  birthday     date,
  credits      integer   DEFAULT 0,
  level        integer   DEFAULT 0,
  create_time  timestamp DEFAULT (datetime('now', 'localtime')),
  update_time  timestamp DEFAULT (datetime('now', 'localtime'))
);

CREATE TABLE tb_blog (
  id           integer   PRIMARY KEY AUTOINCREMENT,
  shop_id      integer   NOT NULL,
  user_id      integer   NOT NULL,
  title        text      NOT NULL,
  images       text      NOT NULL,
  content      text      NOT NULL,
  liked        integer   DEFAULT 0,
  comments     integer,
  create_time  timestamp DEFAULT (datetime('now', 'localtime')),
  update_time  timestamp DEFAULT (datetime('now', 'localtime'))
);

CREATE TABLE tb_voucher (
  id           integer   PRIMARY KEY AUTOINCREMENT,
  shop_id      integer,
  title        text      NOT NULL,
  sub_title    text,
  rules        text,
  pay_value    integer   NOT NULL,
  actual_value integer   NOT NULL,
  type         integer   NOT NULL DEFAULT 0,
  status       integer   NOT NULL DEFAULT 1,
  create_time  timestamp DEFAULT (datetime('now', 'localtime')),
  update_time  timestamp DEFAULT (datetime('now', 'localtime'))
);

-- SQLite has no ON UPDATE, and a shop is the one row whose update_time the API changes and shows.
-- +goose StatementBegin
CREATE TRIGGER shop_update_time AFTER UPDATE ON tb_shop BEGIN
  UPDATE tb_shop SET update_time = datetime('now', 'localtime') WHERE id = NEW.id;
END;
-- +goose StatementEnd

-- The tables that the course does not have.

-- +goose Up
CREATE TABLE shopreview_setting (
  name  text NOT NULL PRIMARY KEY,
  value text NOT NULL
);

INSERT INTO shopreview_setting VALUES ('seed', 'all'), ('shop_insert_lock', '');

CREATE TABLE shopreview_hot (
  shop_id      integer PRIMARY KEY,
  seconds      integer NOT NULL, -- the logical lifetime
  from_setting boolean NOT NULL  -- named in HOT_SHOPS
);

CREATE TABLE shopreview_like (
  id      integer PRIMARY KEY AUTOINCREMENT,
  blog_id integer NOT NULL,
  user_id integer NOT NULL,
  UNIQUE (blog_id, user_id)
);

CREATE INDEX in_order ON shopreview_like (blog_id, id, user_id);

-- How often the API has renamed a shop in each block of ids: see service/shop_names.go.

-- +goose Up
CREATE TABLE shopreview_rename (
  block   integer PRIMARY KEY,
  renames integer NOT NULL
);

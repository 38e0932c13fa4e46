-- How often the API has renamed a shop in each block of ids: see service/shop_names.go.

-- +goose Up
CREATE TABLE IF NOT EXISTS shopreview_rename (
  block   bigint unsigned NOT NULL PRIMARY KEY,
  renames bigint unsigned NOT NULL
) ENGINE = InnoDB;

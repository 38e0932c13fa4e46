-- The course's tables for the flash sale.

-- +goose Up
CREATE TABLE tb_seckill_voucher (
  voucher_id   integer    NOT NULL PRIMARY KEY,
  stock        integer    NOT NULL,
  begin_time   timestamp  NOT NULL DEFAULT (datetime('now', 'localtime')),
  end_time     timestamp  NOT NULL DEFAULT (datetime('now', 'localtime')),
  create_time  timestamp  NOT NULL DEFAULT (datetime('now', 'localtime')),
  update_time  timestamp  NOT NULL DEFAULT (datetime('now', 'localtime'))
);

CREATE TABLE tb_voucher_order (
  id           integer    NOT NULL PRIMARY KEY,
  user_id      integer    NOT NULL,
  voucher_id   integer    NOT NULL,
  pay_type     integer    NOT NULL DEFAULT 1,
  status       integer    NOT NULL DEFAULT 1,
  pay_time     timestamp  NULL,
  use_time     timestamp  NULL,
  refund_time  timestamp  NULL,
  create_time  timestamp  NOT NULL DEFAULT (datetime('now', 'localtime')),
  update_time  timestamp  NOT NULL DEFAULT (datetime('now', 'localtime'))
);

-- The last segment of order ids that a server has taken.
INSERT INTO shopreview_setting VALUES ('order_id_segment', '0');

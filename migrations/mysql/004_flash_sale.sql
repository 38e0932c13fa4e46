-- The course's tables for the flash sale. A table that is already there is left as it is.

-- +goose Up
CREATE TABLE IF NOT EXISTS tb_seckill_voucher (
  voucher_id   bigint unsigned  NOT NULL PRIMARY KEY,
  stock        int              NOT NULL,
  begin_time   timestamp        NOT NULL DEFAULT CURRENT_TIMESTAMP,
  end_time     timestamp        NOT NULL DEFAULT CURRENT_TIMESTAMP,
  create_time  timestamp        NOT NULL DEFAULT CURRENT_TIMESTAMP,
  update_time  timestamp        NOT NULL DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

CREATE TABLE IF NOT EXISTS tb_voucher_order (
  id           bigint           NOT NULL PRIMARY KEY,
  user_id      bigint unsigned  NOT NULL,
  voucher_id   bigint unsigned  NOT NULL,
  pay_type     tinyint unsigned NOT NULL DEFAULT 1,
  status       tinyint unsigned NOT NULL DEFAULT 1,
  pay_time     timestamp        NULL,
  use_time     timestamp        NULL,
  refund_time  timestamp        NULL,
  create_time  timestamp        NOT NULL DEFAULT CURRENT_TIMESTAMP,
  update_time  timestamp        NOT NULL DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

-- The last segment of order ids that a server has taken.
INSERT IGNORE INTO shopreview_setting VALUES ('order_id_segment', '0');

-- A table keeps its rows in Kafka. Every change to it makes a numbered version.
CREATE TABLE orders (id BIGINT PRIMARY KEY, customer STRING, total DECIMAL(10,2));

-- A stream is a bookmark in those versions. In cdc mode it shows every change after the bookmark.
CREATE STREAM order_changes ON TABLE orders STRMPROPERTIES ('read_mode'='cdc');

INSERT INTO orders VALUES (1, 'Ada', 30.00), (2, 'Grace', 12.50);
UPDATE orders SET total = 45.00 WHERE id = 1;
DELETE FROM orders WHERE id = 2;

-- An update is two rows: the old one leaves (op 0) and the new one enters (op 1).
-- Looking does not move the bookmark.
SELECT __meta_version AS version, id, customer, total,
       __meta_op_type AS op, __meta_is_update AS is_update
FROM order_changes;

CREATE TABLE ledger (version BIGINT, id BIGINT, amount DECIMAL(10,2));

-- A write that reads the stream moves the bookmark in the same Kafka transaction,
-- so each change is applied exactly once.
INSERT INTO ledger
SELECT __meta_version, id, CASE WHEN __meta_op_type = 1 THEN total ELSE -total END
FROM order_changes;

SELECT id, SUM(amount) AS balance FROM ledger GROUP BY id ORDER BY id;

-- Nothing is left to consume.
SELECT COUNT(*) AS waiting FROM order_changes;

-- Time travel reads the table as it was.
SHOW HISTORY FOR TABLE orders;
SELECT * FROM orders VERSION AS OF 2 ORDER BY id;
SELECT * FROM orders ORDER BY id;

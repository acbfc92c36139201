-- A type 2 dimension keeps a row for each state that a product has had, and the span of versions
-- in which it held. One MERGE keeps it up to date, however many changes have piled up.
CREATE TABLE product (sku STRING PRIMARY KEY, price DECIMAL(8,2));
CREATE TABLE product_history (
  sku STRING, valid_from BIGINT, valid_to BIGINT, price DECIMAL(8,2),
  PRIMARY KEY (sku, valid_from));
CREATE STREAM product_changes ON TABLE product STRMPROPERTIES ('read_mode'='cdc');

-- What the dimension must gain. A view reads the stream afresh each time, and a write that reads
-- the view consumes the stream.
CREATE VIEW product_spans AS
WITH events AS (
  -- An update's old row says nothing that its new row does not.
  SELECT sku, price, __meta_version AS version, __meta_op_type = 1 AS present
  FROM product_changes
  WHERE __meta_op_type = 1 OR __meta_is_update = 0)
-- Each new state lasts until the product's next event.
SELECT sku, version AS valid_from,
       LEAD(version) OVER (PARTITION BY sku ORDER BY version) AS valid_to, price
FROM events
QUALIFY present
UNION ALL
-- The state that was open until now ends at the product's first event.
SELECT h.sku, h.valid_from, first.version, h.price
FROM (SELECT sku, MIN(version) AS version FROM events GROUP BY sku) first
JOIN product_history h ON h.sku = first.sku AND h.valid_to IS NULL;

INSERT INTO product VALUES ('kettle', 20.00), ('mug', 4.00);
UPDATE product SET price = 22.00 WHERE sku = 'kettle';

MERGE INTO product_history h USING product_spans s ON h.sku = s.sku AND h.valid_from = s.valid_from
WHEN MATCHED THEN UPDATE SET valid_to = s.valid_to
WHEN NOT MATCHED THEN INSERT *;

UPDATE product SET price = 19.00 WHERE sku = 'kettle';
DELETE FROM product WHERE sku = 'mug';

-- The same statement, at any later time.
MERGE INTO product_history h USING product_spans s ON h.sku = s.sku AND h.valid_from = s.valid_from
WHEN MATCHED THEN UPDATE SET valid_to = s.valid_to
WHEN NOT MATCHED THEN INSERT *;

SELECT * FROM product_history ORDER BY sku, valid_from;
--> kettle | 2 | 3 | 20.00
--> kettle | 3 | 4 | 22.00
--> kettle | 4 | NULL | 19.00
--> mug | 2 | 5 | 4.00

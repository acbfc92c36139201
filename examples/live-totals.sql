-- Updates to an order can arrive in any order. The highest revision of each one wins.
CREATE MUTABLE STREAM shop_orders (id BIGINT, shop STRING, total DECIMAL(10,2), revision INT)
  PRIMARY KEY id SETTINGS version_column='revision';

INSERT INTO shop_orders VALUES (1, 'north', 45.00, 2), (2, 'north', 12.50, 1), (3, 'south', 8.00, 1);

-- The first revision of order 1 comes after the second, and is discarded.
INSERT INTO shop_orders VALUES (1, 'north', 30.00, 1);
--> affected 0

-- This prints the totals, and then each change to them until you press Ctrl-C.
-- Try these in a second terminal:
--   INSERT INTO shop_orders VALUES (1, 'south', 20.00, 4);   moves order 1, so north's maximum falls
--   INSERT INTO shop_orders VALUES (1, 'north', 99.00, 3);   is late, and prints nothing
--   DELETE FROM shop_orders WHERE id = 2;                    takes north out of the result
--@ open totals
SELECT shop, count(*) AS orders, sum(total) AS revenue, max(total) AS largest
FROM shop_orders GROUP BY shop EMIT ON UPDATE;
--@ expect totals
--> + north | 2 | 57.50 | 45.00
--> + south | 1 | 8.00 | 8.00

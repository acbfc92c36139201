CREATE TABLE sale (id INT PRIMARY KEY, shop STRING, item STRING, n INT);
INSERT INTO sale VALUES (1, 'a', 'x', 1), (2, 'a', 'y', 2), (3, 'b', 'x', 0), (4, 'b', 'x', 4), (5, NULL, 'y', NULL);

SELECT count(*), count(n), count(DISTINCT shop, item), sum(n), avg(n), sum(8 DIV n) FILTER (WHERE n > 0) FROM sale;
--> 5 | 4 | 3 | 7 | 1.75 | 14
SELECT count(*), sum(n) FROM sale WHERE id > 9;
--> 0 | NULL
SELECT count(*) FROM sale HAVING 1 = 0;
--> empty
SELECT 1 FROM sale HAVING true;
--> 1
SELECT n % 2 + 1 AS odd, count(*) AS c FROM sale GROUP BY n % 2 HAVING c > 1;
--> 1 | 3
SELECT upper(item) AS big, 'k', sum(n) FROM sale GROUP BY big, 2;
--> X | k | 5
--> Y | k | 2
SELECT shop, wm_concat('', item ORDER BY id DESC) FROM sale WHERE shop IS NOT NULL GROUP BY shop;
--> a | yx
--> b | xx
SELECT shop, item, grouping(shop, item), sum(n) FROM sale WHERE shop = 'a' GROUP BY ROLLUP (shop, item);
--> a | x | 0 | 1
--> a | y | 0 | 2
--> a | NULL | 1 | 3
--> NULL | NULL | 3 | 3
SELECT item, count(*) FROM sale WHERE false GROUP BY GROUPING SETS ((item), (), ());
--> NULL | 0
--> NULL | 0
SELECT count(*) FROM (SELECT shop FROM sale GROUP BY shop, item WITH CUBE) WHERE shop IS NULL;
--> 5

SELECT shop,
       item FROM sale GROUP BY shop;
--> error INVALID_STATEMENT Column 'item' is neither grouped nor aggregated
--> at 2:8
SELECT shop FROM sale GROUP BY shop ORDER BY n;
--> error INVALID_STATEMENT Column 'n'
SELECT id FROM sale WHERE sum(n) > 1;
--> error INVALID_STATEMENT Use HAVING
--> at 1:27
SELECT sum(count(*)) FROM sale;
--> error INVALID_STATEMENT cannot be used in an aggregate
SELECT count(*) FROM sale GROUP BY 1;
--> error INVALID_STATEMENT cannot be used in GROUP BY
SELECT grouping(n) FROM sale GROUP BY shop;
--> error INVALID_STATEMENT as in GROUP BY

-- NULL is first when ascending, and ties keep their order.
SELECT id FROM sale ORDER BY shop LIMIT 3;
--> ordered
--> 5
--> 1
--> 2
SELECT id FROM sale ORDER BY n DESC OFFSET 3 ROWS FETCH FIRST 9 ROWS ONLY;
--> ordered
--> 3
--> 5
SELECT DISTINCT item, item FROM sale ORDER BY upper(sale.item) DESC LIMIT 1, 1;
--> x | x
SELECT id FROM sale WHERE id < 3 UNION ALL (SELECT id FROM sale ORDER BY id DESC LIMIT 1) ORDER BY 1 DESC LIMIT 2;
--> ordered
--> 5
--> 2
SELECT shop FROM sale GROUP BY shop ORDER BY sum(n) DESC LIMIT 1;
--> b
SELECT DISTINCT item FROM sale ORDER BY n;
--> error INVALID_STATEMENT With DISTINCT
SELECT id FROM sale ORDER BY 2;
--> error INVALID_STATEMENT no item 2
SELECT id FROM sale LIMIT -1;
--> error INVALID_VALUE LIMIT cannot be -1

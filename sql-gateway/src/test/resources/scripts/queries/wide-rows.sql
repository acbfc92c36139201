-- A thousand look-ups of one wide row would take more than a gigabyte if they were held at once.
CREATE TABLE page (id INT PRIMARY KEY, body STRING);
INSERT INTO page VALUES (1, repeat('x', 400000) || 'ž');
INSERT INTO page WITH RECURSIVE r(n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM r WHERE n < 9000) SELECT n, '' FROM r;
CREATE TABLE hit AS SELECT 1 AS page FROM page WHERE id <= 1000;
SELECT count(body) FROM hit JOIN page ON page.id = hit.page;
--> 1000

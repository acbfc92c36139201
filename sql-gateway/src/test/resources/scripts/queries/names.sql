CREATE TABLE Orders (Id INT PRIMARY KEY, `Größe in cm` INT, total DECIMAL(9,2), note STRING);
CREATE TABLE lines (id INT, qty INT);
INSERT INTO orders VALUES (1, 10, 5, 'a'), (2, 20, 7.5, NULL);
INSERT INTO lines VALUES (1, 3);

-- Names match in any case, and keep the spelling that they were given.
SELECT ID, `GRÖßE IN CM`, total + 1, note AS "My Note" FROM ORDERS WHERE "id" = 1;
--> columns Id | Größe in cm | _c2 | My Note
--> 1 | 10 | 6.00 | a
SELECT tidemark.$schema.orders.id, $schema.orders.id, orders.id FROM tidemark.$schema.orders WHERE id = 2;
--> 2 | 2 | 2
SELECT * FROM (SELECT o.id, l.* FROM orders o JOIN lines l ON o.id = l.id);
--> columns Id | id | qty
--> 1 | 1 | 3
SELECT b, a FROM table(lines) AS t (a, b);
--> 3 | 1

-- Hidden columns can be named, but are not part of a star.
SELECT *, __row_id FROM lines;
--> columns id | qty | __row_id
--> 1 | 3 | 1
SELECT __row_id FROM (SELECT * FROM lines) t;
--> error COLUMN_NOT_FOUND __row_id

SELECT id,
       totl FROM orders;
--> error COLUMN_NOT_FOUND Did you mean 'total'?
--> at 2:8
SELECT id FROM orders WHERE note = "a";
--> error COLUMN_NOT_FOUND single quotes
--> at 1:36
SELECT x.id FROM orders o;
--> error COLUMN_NOT_FOUND Nothing in FROM is called 'x'. Use o.
SELECT id FROM orders, lines;
--> error INVALID_STATEMENT Write orders.Id or lines.id
SELECT 1 FROM lines, lines;
--> error INVALID_STATEMENT two relations called 'lines'
SELECT * FROM order_s;
--> error OBJECT_NOT_FOUND Did you mean 'Orders'?
--> at 1:15
SELECT * FROM other.$schema.orders;
--> error OBJECT_NOT_FOUND Project 'other'
SELECT *;
--> error INVALID_STATEMENT Add FROM
SELECT * FROM lines t (a);
--> error INVALID_STATEMENT has 2 columns, but 1 names
SELECT lenght(note) FROM orders;
--> error INVALID_STATEMENT Did you mean 'length'?
--> at 1:8
SELECT id FROM orders WHERE total;
--> error INVALID_STATEMENT must be BOOLEAN
--> at 1:29
SELECT id FROM orders WHERE id = DATE '2026-01-01';
--> error INVALID_STATEMENT INT and DATE
--> at 1:32

-- In ORDER BY a bare name is an item first. Elsewhere it is a column first.
SELECT -id AS id FROM orders ORDER BY id;
--> ordered
--> -2
--> -1
SELECT -id AS id FROM orders ORDER BY id + 0;
--> ordered
--> -1
--> -2
SELECT sum(total) AS total FROM orders GROUP BY id HAVING sum(total) > 6 ORDER BY sum(total);
--> 7.50
SELECT id AS n FROM orders WHERE n = 1;
--> error COLUMN_NOT_FOUND 'n'

CREATE TABLE far (id INT PRIMARY KEY, a INT);
CREATE TABLE near (a INT, b INT, spare INT);
INSERT INTO far VALUES (1, 5), (2, 6);
INSERT INTO near VALUES (5, 1, 0);
CREATE VIEW everything AS SELECT * FROM far;
CREATE VIEW linked (n) AS SELECT id FROM far WHERE EXISTS (SELECT 1 FROM near WHERE a = 5 AND b = id);

-- A view sees its tables' columns by id, under the names that they had.
ALTER TABLE far ADD COLUMN extra INT;
ALTER TABLE near ADD COLUMN id INT;
ALTER TABLE near RENAME COLUMN b TO c;
ALTER TABLE near DROP COLUMN spare;
ALTER TABLE far RENAME TO distant;
SELECT * FROM everything JOIN linked ON n = id;
--> columns id | a | n
--> 1 | 5 | 1

-- A dropped column's name does not pass to the outer query's column.
ALTER TABLE near DROP COLUMN a;
--> error OBJECT_IN_USE view 'linked'

-- Neither a named query nor an outer column reaches into a view.
WITH far AS (SELECT 9 AS id, 9 AS a) SELECT count(*) FROM everything;
--> 2

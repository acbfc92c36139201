CREATE TABLE t (id INT PRIMARY KEY, a INT);
INSERT INTO t VALUES (1, 10);
ALTER TABLE t ADD COLUMNS (b STRING DEFAULT 'x', c DATE);
ALTER TABLE t ADD COLUMN IF NOT EXISTS b INT;
ALTER TABLE t RENAME COLUMN a TO `A a`;
ALTER TABLE t DROP COLUMN c;
SELECT * FROM t VERSION AS OF 2;
--> columns id | A a | b
--> 1 | 10 | x
SELECT get_latest_version('t');
--> 2

-- A list applies in whole or not at all.
ALTER TABLE t ADD COLUMNS (d INT, B INT);
--> error INVALID_STATEMENT already a column
--> at 1:35
SELECT d FROM t;
--> error COLUMN_NOT_FOUND
ALTER TABLE t ADD COLUMN e INT NOT NULL;
--> error INVALID_STATEMENT DEFAULT
ALTER TABLE t ADD COLUMN e INT PRIMARY KEY;
--> error INVALID_STATEMENT fixed at creation
ALTER TABLE t DROP COLUMN id;
--> error INVALID_STATEMENT
ALTER TABLE t RENAME COLUMN z TO y;
--> error COLUMN_NOT_FOUND
--> at 1:29
ALTER TABLE t SET TBLPROPERTIES ('comment'='note', 'kafka.format'='json');
--> error INVALID_STATEMENT fixed at creation
--> at 1:52
ALTER TABLE t SET COMMENT 'note';
ALTER TABLE t COMPACT;

-- A renamed table keeps its topic, so a namesake gets another.
CREATE TABLE taken (n INT);
ALTER TABLE t RENAME TO taken;
--> error OBJECT_EXISTS
ALTER TABLE t RENAME TO u;
ALTER TABLE u RENAME TO U;
DESC u;
--> has Name | U
--> has Comment | note
--> has Topic | tidemark.$schema.t
CREATE TABLE t (n INT);
--> warning tidemark.$schema.t

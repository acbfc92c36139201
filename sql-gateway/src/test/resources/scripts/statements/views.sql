CREATE TABLE t (id INT PRIMARY KEY, a INT, b INT, spare INT);
CREATE TABLE u (id INT PRIMARY KEY, c INT);
INSERT INTO t VALUES (1, 10, 20, 0);
INSERT INTO u VALUES (1, 30);
CREATE VIEW v (k, total) COMMENT 'sums' AS SELECT t.id, a + c FROM t JOIN u ON t.id = u.id;
CREATE VIEW w AS SELECT total FROM v;
CREATE VIEW every AS SELECT * FROM u;
DESC v;
--> has k | INT
--> has Kind | view
--> has Comment | sums
SHOW VIEWS;
--> every
--> v
--> w
SHOW CREATE VIEW v;
--> save creation
DROP VIEW v;
--> error OBJECT_IN_USE view 'w'
DROP VIEW v CASCADE;
$creation;
CREATE VIEW w AS SELECT total FROM v;

INSERT INTO v VALUES (1, 2);
--> error INVALID_STATEMENT is a view
CREATE VIEW broken AS SELECT nothing FROM t;
--> error COLUMN_NOT_FOUND
--> at 1:30
CREATE OR REPLACE VIEW v AS SELECT * FROM w;
--> error INVALID_STATEMENT itself
CREATE OR REPLACE VIEW v AS SELECT id AS k FROM t;
--> error OBJECT_IN_USE view 'w'
CREATE OR REPLACE VIEW t AS SELECT 1 AS n;
--> error INVALID_STATEMENT is a table

-- A view stays bound to the tables and columns that it was made on.
ALTER TABLE t RENAME TO old;
CREATE TABLE t (id INT, a INT);
ALTER TABLE old RENAME COLUMN a TO z;
ALTER TABLE old RENAME COLUMN b TO a;
ALTER TABLE u ADD COLUMN a INT DEFAULT 5;
ALTER TABLE old DROP COLUMN spare;
SELECT * FROM w;
--> 40
SELECT * FROM every;
--> 1 | 30
ALTER TABLE old DROP COLUMN z;
--> error OBJECT_IN_USE view 'v'

CREATE OR REPLACE VIEW v AS SELECT 1 AS more, 7 AS total;
SELECT * FROM w;
--> 7
DROP TABLE u;
--> error OBJECT_IN_USE CASCADE
DROP TABLE u CASCADE;
SHOW VIEWS;
--> v
--> w

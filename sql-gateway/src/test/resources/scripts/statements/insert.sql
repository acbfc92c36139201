CREATE TABLE t (id INT PRIMARY KEY, s STRING DEFAULT 'd', at TIMESTAMP, n DECIMAL(5,1) NOT NULL DEFAULT 0);
INSERT INTO t VALUES (1, "a", TIMESTAMP '2026-01-02 03:04:05', -1.25), (2, DEFAULT, DATE '2026-01-02', 1e1),
  (+3, upper('c') || ',)', NULL, (SELECT count(*) FROM t));
--> affected 3
SELECT * FROM t;
--> 1 | a | 2026-01-02 03:04:05 | -1.3
--> 2 | d | 2026-01-02 00:00:00 | 10.0
--> 3 | C,) | NULL | 0.0
INSERT INTO TABLE t (n, id) VALUES (5, 1);
SELECT * FROM t WHERE id = 1;
--> 1 | d | NULL | 5.0
INSERT INTO t (id) VALUES (4), (5) ORDER BY 1 LIMIT 1;
--> affected 1
WITH more AS (SELECT id + 10 AS id FROM t) INSERT INTO t (id) SELECT id FROM more;
--> affected 4

-- A bad cell is pointed at, and nothing is written.
INSERT INTO t (id, n) VALUES (20, 1),
  (21, 'x');
--> error INVALID_VALUE Column 'n'
--> at 2:8
INSERT INTO t (n, id) VALUES (1, NULL);
--> error INVALID_VALUE 'id'
--> at 1:34
INSERT INTO t (id, at) VALUES (20, DATE '2026-02-30');
--> error INVALID_VALUE Column 'at'
--> at 1:36
INSERT INTO t (id) VALUES (20), (21, 1);
--> error INVALID_STATEMENT 2 values
--> at 1:33
INSERT INTO t (id) VALUES (nothing);
--> error COLUMN_NOT_FOUND
INSERT INTO t (id, ID) VALUES (1, 1);
--> error INVALID_STATEMENT twice
INSERT INTO t (idd) VALUES (1);
--> error COLUMN_NOT_FOUND Did you mean 'id'?
--> at 1:16
INSERT INTO t SELECT 1;
--> error INVALID_STATEMENT 1 column
INSERT INTO missing VALUES (1);
--> error OBJECT_NOT_FOUND
--> at 1:13
SELECT count(*) FROM t;
--> 8

CREATE TABLE p (id INT PRIMARY KEY, v INT) PARTITIONED BY (d STRING, h INT);
INSERT INTO p VALUES (1, 1, 'a', 1), (1, 2, 'a', 2), (1, 3, 'b', 1), (1, 4, 'b', 2);
INSERT OVERWRITE TABLE p PARTITION (d='a', h) SELECT 2, 5, '1';
--> affected 2
INSERT OVERWRITE p PARTITION (d, h) (id) VALUES (3, 'b', 1);
INSERT OVERWRITE p PARTITION (h=2, d='b') SELECT 1, 1 WHERE false;
INSERT OVERWRITE p SELECT * FROM p WHERE false;
--> affected 0
SELECT * FROM p;
--> 2 | 5 | a | 1
--> 1 | 2 | a | 2
--> 3 | NULL | b | 1
INSERT INTO p PARTITION (v=1) VALUES (1, 'a', 1);
--> error INVALID_STATEMENT does not partition
INSERT INTO p PARTITION (d='a', h='x') VALUES (1, 1);
--> error INVALID_VALUE Column 'h'
INSERT INTO p (id) VALUES (1);
--> error INVALID_VALUE 'd'
TRUNCATE TABLE p PARTITION (h=1);
--> error INVALID_STATEMENT
TRUNCATE TABLE p PARTITION (d='a');
--> affected 2

-- Omitted columns are kept where updates are partial, but not by an overwrite.
CREATE TABLE wide (id INT PRIMARY KEY, a INT DEFAULT 9, b INT) TBLPROPERTIES ('acid.partial.fields.update.enable'='true');
INSERT INTO wide VALUES (1, 1, 1), (2, 2, 2);
INSERT INTO wide (id, b) VALUES (1, NULL);
INSERT INTO wide (id, a) VALUES (2, DEFAULT);
SELECT * FROM wide;
--> 1 | 1 | NULL
--> 2 | 9 | 2
INSERT OVERWRITE wide (id, b) VALUES (1, 3);
SELECT * FROM wide;
--> 1 | 9 | 3

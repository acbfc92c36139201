CREATE TABLE t (id INT PRIMARY KEY, n INT, note STRING DEFAULT 'new');
CREATE TABLE s (id INT, n INT);
INSERT INTO t VALUES (1, 10, 'a'), (2, 20, 'b'), (3, 30, 'c');
INSERT INTO s VALUES (1, 0), (2, 5), (4, 0), (NULL, NULL);

-- The first clause that holds applies, and the others' values are never computed.
-- A clause for unmatched rows sees one side only.
MERGE INTO t USING s ON t.id = s.id
WHEN MATCHED AND s.n = 0 THEN DELETE
WHEN MATCHED THEN UPDATE SET n = t.n DIV s.n
WHEN NOT MATCHED AND id IS NOT NULL THEN INSERT (id, n) VALUES (id, n + 1)
WHEN NOT MATCHED BY SOURCE AND n > 0 THEN UPDATE SET n = -n;
--> affected 4
SELECT * FROM t;
--> 2 | 4 | b
--> 3 | -30 | c
--> 4 | 1 | new
MERGE INTO t USING s ON t.id = s.id WHEN NOT MATCHED THEN INSERT VALUES (t.id, 1, '');
--> error COLUMN_NOT_FOUND no target row
--> at 1:74
MERGE INTO t USING s ON t.id = s.id WHEN NOT MATCHED THEN INSERT VALUES (id);
--> error INVALID_STATEMENT 3 columns
MERGE INTO t USING s ON t.id = s.id WHEN MATCHED THEN UPDATE SET id = s.id;
--> error INVALID_STATEMENT key
MERGE INTO t USING s ON t.id = s.id WHEN NOT MATCHED THEN INSERT *;
--> error INVALID_VALUE 'id'
--> at 1:37
MERGE INTO t USING t ON true WHEN MATCHED THEN DELETE;
--> error INVALID_STATEMENT alias
MERGE INTO t USING s ON t.id = s.id WHEN MATCHED AND rand() < 0.5 THEN DELETE;
--> error NOT_SUPPORTED

-- * goes by name.
MERGE INTO t USING (VALUES (7, 'extra', 2), (8, 'extra', 9)) v (n, other, id) ON t.id = v.id
WHEN MATCHED THEN UPDATE SET *
WHEN NOT MATCHED THEN INSERT *;
--> warning 'note'
SELECT * FROM t WHERE id IN (2, 9);
--> 2 | 7 | b
--> 9 | 8 | new

-- Only source rows that act can collide.
INSERT INTO s VALUES (2, 6);
MERGE INTO t USING s ON t.id = s.id WHEN MATCHED AND s.n = 6 THEN UPDATE SET n = s.n;
--> affected 1
MERGE INTO t USING s ON t.id = s.id WHEN MATCHED AND s.n = 6 THEN DELETE WHEN MATCHED THEN UPDATE SET n = 0;
--> error CARDINALITY_VIOLATION id = 2

-- A key that one clause deletes and another inserts ends inserted.
MERGE INTO t USING (SELECT 3 AS k, 99 AS v) ON n = v
WHEN NOT MATCHED THEN INSERT VALUES (k, v, DEFAULT)
WHEN NOT MATCHED BY SOURCE THEN DELETE;
SELECT * FROM t;
--> 3 | 99 | new

-- Without a key, one source row may act on several equal rows.
CREATE TABLE bag (n INT);
INSERT INTO bag VALUES (3), (3), (NULL);
MERGE INTO bag USING t ON bag.n = t.id
WHEN MATCHED THEN UPDATE SET n = t.n
WHEN NOT MATCHED BY SOURCE THEN DELETE;
--> affected 3
SELECT * FROM bag;
--> 99
--> 99
SHOW HISTORY FOR TABLE bag LIMIT 1;
--> TABLE | * | bag | 0000000000000003 | * | MERGE

CREATE TABLE dept (id INT PRIMARY KEY, name STRING);
CREATE TABLE emp (id INT PRIMARY KEY, dept INT, pay INT, boss INT);
INSERT INTO dept VALUES (1, 'ops'), (2, 'lab'), (3, 'new');
INSERT INTO emp VALUES (1, 1, 10, NULL), (2, 1, 20, 1), (3, 2, 30, 2), (4, NULL, 40, 2);

-- A count over no rows is 0, and NOT IN is never true beside a NULL.
SELECT name FROM dept d WHERE (SELECT count(*) FROM emp WHERE dept = d.id) = 0;
--> new
SELECT name FROM dept WHERE id NOT IN (SELECT dept FROM emp);
--> empty
SELECT id FROM emp WHERE dept NOT IN (SELECT id FROM dept WHERE id > 1);
--> 1
--> 2
SELECT count(*) FROM emp WHERE dept NOT IN (SELECT id FROM dept WHERE id > 9);
--> 4
SELECT (1, 10) IN (SELECT dept, pay FROM emp), (9, 40) IN (SELECT dept, pay FROM emp), (9, 9) IN (SELECT dept, pay FROM emp), '2' IN (SELECT dept FROM emp);
--> true | NULL | false | true
SELECT 5 > ALL (SELECT dept FROM emp), 1 > ALL (SELECT dept FROM emp), NULL > ALL (SELECT 1 WHERE false), 15 < SOME (SELECT pay FROM emp);
--> NULL | false | true | true

-- Outer columns reach through groups, joins and further subqueries.
SELECT dept, (SELECT name FROM dept d WHERE d.id = e.dept), sum((SELECT count(*) FROM emp s WHERE s.boss = e.id))
FROM emp e GROUP BY dept HAVING EXISTS (SELECT 1 FROM dept WHERE id = e.dept) ORDER BY (SELECT -e.dept);
--> ordered
--> 2 | lab | 0
--> 1 | ops | 3
SELECT d.name, e.id FROM dept d LEFT JOIN emp e ON e.pay = (SELECT max(pay) FROM emp m WHERE m.dept = d.id AND m.dept = e.dept);
--> ops | 2
--> lab | 3
--> new | NULL
SELECT (SELECT pay FROM (SELECT * FROM emp WHERE dept = (SELECT d.id)) t ORDER BY pay DESC LIMIT 1) FROM dept d;
--> 20
--> 30
--> NULL
SELECT (SELECT name FROM dept WHERE id = e.boss) FROM emp e GROUP BY dept;
--> error INVALID_STATEMENT Column 'boss' is neither grouped nor aggregated
SELECT (SELECT id FROM emp);
--> error CARDINALITY_VIOLATION more than one row
SELECT 1 IN (SELECT id, pay FROM emp);
--> error INVALID_STATEMENT 2 columns

WITH dept AS (SELECT id * 10 AS id FROM dept), top (n) AS (SELECT max(id) FROM dept)
SELECT id, (SELECT n FROM top) FROM dept WHERE id < 20;
--> 10 | 30
WITH c AS (SELECT pay FROM dept) SELECT (SELECT max(pay) FROM c) FROM emp;
--> error COLUMN_NOT_FOUND 'pay'
WITH unused AS (SELECT * FROM nowhere) SELECT 1;
--> error OBJECT_NOT_FOUND nowhere
WITH RECURSIVE chain (id, path) AS (
  SELECT id, CAST(id AS STRING) FROM emp WHERE boss IS NULL
  UNION ALL SELECT e.id, path || '/' || e.id FROM emp e JOIN chain c ON e.boss = c.id)
SELECT path FROM chain;
--> 1
--> 1/2
--> 1/2/3
--> 1/2/4
WITH RECURSIVE ring (n) AS (SELECT 0 UNION SELECT (n + 1) % 3 FROM ring) SELECT count(*) FROM ring;
--> 3
WITH RECURSIVE up (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up) SELECT * FROM up LIMIT 1 OFFSET 99;
--> 100
WITH RECURSIVE bad AS (SELECT * FROM bad) SELECT * FROM bad;
--> error INVALID_STATEMENT must be a UNION

-- An aggregate of outer columns alone is the outer query's.
SELECT (SELECT max(e.pay)) FROM emp e;
--> 40
SELECT dept FROM emp e GROUP BY dept HAVING EXISTS (SELECT 1 FROM dept d WHERE d.id = min(e.id) AND name = 'new');
--> 2

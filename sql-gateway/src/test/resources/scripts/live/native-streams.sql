CREATE STREAM s (k INT, n INT);
CREATE TABLE d (k INT PRIMARY KEY, name STRING, hidden BOOLEAN);
INSERT INTO d VALUES (1, 'one', false), (2, 'two', true);
INSERT INTO s (ROWTIME, k, n) VALUES ('2026-01-01 09:00:00', 1, 100);

-- A query starts from now. Equal rows all count, and now() is allowed, as no row is taken back.
--@ open rows
SELECT STREAM n, ROWTIME < current_timestamp() FROM s;
--@ open total
SELECT STREAM count(*), min(n), count(DISTINCT n) FROM s;
--@ open joined
SELECT STREAM s.n, d.name FROM d JOIN s ON s.k = d.k AND NOT d.hidden;
--@ open minutes
SELECT STREAM floor(ROWTIME TO MINUTE), name, sum(n) FROM s LEFT JOIN d ON s.k = d.k
GROUP BY name, floor(ROWTIME TO DAY), floor(ROWTIME TO MINUTE) HAVING sum(n) > 1;
--@ open hours
SELECT STREAM floor(minute TO HOUR), max(total)
FROM (SELECT floor(ROWTIME TO MINUTE) AS minute, sum(n) AS total FROM s GROUP BY 1) m GROUP BY 1;
INSERT INTO s (ROWTIME, k, n) VALUES ('2026-01-01 10:00:00', 1, 1), ('2026-01-01 10:00:30', 1, 1);
ALTER TABLE d ADD COLUMN extra INT;
UPDATE d SET name = 'uno' WHERE k = 1;
INSERT INTO s (ROWTIME, k, n) VALUES ('2026-01-01 10:01:00', 1, 5), ('2026-01-01 10:02:00', 3, 4);
--@ expect rows
--> + 1 | true
--> + 1 | true
--> + 5 | true
--> + 4 | true
--@ expect total
--> + 0 | NULL | 0
--> + 2 | 1 | 1
--> + 4 | 1 | 3
--@ expect joined
--> + 1 | one
--> + 1 | one
--> + 5 | uno
--@ expect minutes
--> + 2026-01-01 10:00:00 | one | 2
--> + 2026-01-01 10:01:00 | uno | 5
ALTER STREAM s ADVANCE TO '2026-01-01 11:00:00';
--@ expect minutes
--> + 2026-01-01 10:02:00 | NULL | 4
--@ expect hours
--> + 2026-01-01 10:00:00 | 5

-- Repairs change what is stored, and not what has flowed.
TRUNCATE TABLE s;
RESTORE TABLE s TO VERSION AS OF 4;
INSERT INTO s (ROWTIME, k, n) VALUES ('2026-01-01 11:00:00', 2, 0);
--@ expect total
--> + 5 | 0 | 4
DROP TABLE d;
--@ expect joined
--> error OBJECT_NOT_FOUND
--@ expect minutes
--> error OBJECT_NOT_FOUND

ALTER STREAM s RESET;
--> error OBJECT_IN_USE
--@ close rows
--@ close total
--@ close hours
ALTER STREAM s RESET;

-- A repair made during a pause is sent after it.
CREATE MUTABLE STREAM m (id INT, n INT) PRIMARY KEY id;
INSERT INTO m VALUES (1, 1);
--@ open m
SELECT STREAM * FROM m;
ALTER STREAM m PAUSE;
TRUNCATE TABLE m;
ALTER STREAM m RESUME;
--@ expect m
--> + 1 | 1
--> - 1 | 1

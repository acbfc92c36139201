CREATE TABLE visit (day DATE PRIMARY KEY, seen DATETIME, n INT, note STRING);
INSERT INTO visit VALUES
  ('2026-01-01', '2026-01-01 08:00:00.123', 9, '2026-01-01 12:00:00'),
  ('2026-01-02', NULL, NULL, '2026-01-02');

-- A string keeps its whole time beside a coarser type.
SELECT n FROM visit WHERE day < '2026-01-01 08:00:00';
--> 9
SELECT n FROM visit WHERE day = '2026-01-01 08:00:00' OR seen = '2026-01-01 08:00:00.123456';
--> empty
SELECT day FROM visit WHERE day IN ('2026-01-01 08:00:00', '2026-01-02 00:00:00');
--> 2026-01-02
SELECT day FROM visit WHERE day BETWEEN '2026-01-01 08:00:00' AND '2026-01-02 08:00:00';
--> 2026-01-02
SELECT a.day FROM visit a JOIN visit b ON a.day = b.note;
--> 2026-01-02
SELECT day FROM visit WHERE day IN (SELECT note FROM visit);
--> 2026-01-02
SELECT day FROM visit WHERE day = '2026-02-30';
--> error INVALID_VALUE 2026-02-30

-- Branches are strings, unless their strings are literals of the other type.
SELECT nvl(n, 'none'), nvl(n, '0'), coalesce(n, note), lag(n, 1, '-') OVER (ORDER BY day) FROM visit;
--> types STRING | BIGINT | STRING | STRING
--> 9 | 9 | 9 | -
--> none | 0 | 2026-01-02 | 9
SELECT n FROM visit WHERE n > 0 UNION ALL SELECT 'total';
--> 9
--> total
SELECT n FROM visit WHERE n > 0 UNION ALL SELECT '10' ORDER BY 1;
--> 9
--> 10
SELECT day FROM visit INTERSECT SELECT '2026-01-02 00:00:00' FROM visit;
--> 2026-01-02
SELECT iif(n = 9, 0, 1 / (n - 9)), iff(n = 9, 0, 1 / (n - 9)), if(n <> 9, 1) FROM visit WHERE n > 0;
--> 0.0 | 0.0 | NULL

-- A unit is a bare word only where the call has no other.
SELECT dateadd(day, 1, day), dateadd(day, 1, 'mm'), datediff(hour, day, seen), datediff(day, day, 'dd')
FROM visit WHERE n > 0;
--> 2026-01-02 | 2026-02-01 | 8 | 0
SELECT date_add(day, INTERVAL 1 MONTH), date_sub(seen, INTERVAL '8' HOUR) FROM visit WHERE n > 0;
--> 2026-02-01 | 2026-01-01 00:00:00.123

SELECT percentile_cont(0.25) WITHIN GROUP (ORDER BY x), percentile_cont(0.25) WITHIN GROUP (ORDER BY x DESC)
FROM (VALUES (1), (2), (3)) v(x);
--> 1.5 | 2.5

UPDATE visit SET n = max(n);
--> error INVALID_STATEMENT Put it in a subquery
--> at 1:22
MERGE INTO visit a USING visit b ON a.day = b.day WHEN MATCHED AND count(*) > 1 THEN DELETE;
--> error INVALID_STATEMENT Put it in a subquery

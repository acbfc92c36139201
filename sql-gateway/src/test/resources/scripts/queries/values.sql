-- Values are exact from the literal to the reply.
SELECT 99999999999999999999999999999999999999, -9223372036854775808, TIMESTAMP '2026-01-01 00:00:00.000001', '😀' || 'é';
--> 99999999999999999999999999999999999999 | -9223372036854775808 | 2026-01-01 00:00:00.000001 | 😀é
SELECT 'a', 'A', 1, 1.0, 1.00;
--> a | A | 1 | 1.0 | 1.00
SELECT x || '|' FROM (VALUES ('a'), ("abc")) t (x);
--> a|
--> abc|
SELECT 9007199254740993 = 9007199254740992e0, 9007199254740993 IN (9007199254740992e0, 1);
--> false | false
SELECT 9223372036854775807 + 1;
--> error INVALID_VALUE overflows
SELECT 1.01 = '1.005', 1.00 < '1.004', 2 > '1.5', 1.5 IN ('1.50'), 1 = '1';
--> false | true | true | true | true
SELECT 1 = 'one';
--> error INVALID_VALUE 'one'

CREATE TABLE kinds (u uint64 PRIMARY KEY, d DATETIME, j JSON, v VARCHAR(3), f FLOAT, b BINARY, t TINYINT);
INSERT INTO kinds VALUES (18446744073709551615, '2026-01-01 00:00:00.123', '{"a":1}', 'abc', 0.1, X'00FF', 1);
SELECT DISTINCT * FROM (SELECT * FROM kinds UNION ALL SELECT * FROM kinds) WHERE f = 0.1 ORDER BY 1;
--> types UINT64 | DATETIME | JSON | VARCHAR(3) | FLOAT | BINARY | TINYINT
--> 18446744073709551615 | 2026-01-01 00:00:00.123 | {"a":1} | abc | 0.1 | AP8= | 1
SELECT t FROM kinds UNION SELECT 2.5 UNION SELECT NULL;
--> NULL
--> 1.0
--> 2.5
SELECT 1 UNION SELECT DATE '2026-01-01';
--> error INVALID_STATEMENT no common type
--> at 1:16
SELECT 1 UNION SELECT 1, 2;
--> error INVALID_STATEMENT 1 and 2 columns
VALUES (1, 2), (3);
--> error INVALID_STATEMENT same number

-- Only the branch that is taken is evaluated.
SELECT CASE WHEN t = 1 THEN 1 ELSE 1 DIV 0 END, if(t = 1, 2, 1 DIV 0), coalesce(t, 1 DIV 0), nvl2(t, 4, 1 DIV 0),
       decode(NULL, 1, 1 DIV 0, NULL, 5), t = 1 OR 1 / 0 = 1, CASE t WHEN 0 THEN 1 DIV 0 END FROM kinds;
--> 1 | 2 | 1 | 4 | 5 | true | NULL
SELECT NULL AND false, NULL OR true, NOT NULL, 1 IN (2, NULL), 1 NOT IN (2, 3), NULL <=> NULL, NULL IS NOT TRUE, 1 + 1 BETWEEN NULL AND 1;
--> false | true | NULL | NULL | true | true | true | false
SELECT (1, 2) < (1, 3), (1, 2) = (1, NULL), (1, 2) <> (2, NULL), (2, 1) >= (1, 9);
--> true | NULL | true | true
SELECT TRY_CAST('x' AS INT), CAST('12' AS INT), + - + 3, trim(LEADING 'x' FROM 'xax'), substring('hello' FROM 2 FOR 3), position('l' IN 'hello');
--> NULL | 12 | -3 | ax | ell | 3
SELECT d + INTERVAL '1' DAY, INTERVAL t HOUR + d, d - INTERVAL -2 MINUTE, d - INTERVAL '1 month', floor(d TO DAY), extract(YEAR FROM d), timestampdiff(HOUR, d, d + 7200) FROM kinds;
--> 2026-01-02 00:00:00.123 | 2026-01-01 01:00:00.123 | 2026-01-01 00:02:00.123 | 2025-12-01 00:00:00.123 | 2026-01-01 00:00:00 | 2026 | 2
SELECT INTERVAL '1' DAY;
--> error INVALID_STATEMENT added to or subtracted from
SELECT current_timestamp = current_timestamp(), uuid() = uuid();
--> true | false
SELECT count(*) FROM (SELECT rand() AS r FROM (VALUES (1), (2), (3)) v (x)) WHERE r = r;
--> 3

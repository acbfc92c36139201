-- A row is late by the order of the source's versions, however many the pump takes at once.
CREATE STREAM raw (seen STRING, n INT);
CREATE STREAM lenient (n INT) TBLPROPERTIES ('on_late'='drop');
CREATE STREAM strict (n INT);
CREATE PUMP drops AS INSERT INTO lenient (ROWTIME, n) SELECT STREAM seen, n FROM raw;
CREATE PUMP fails AS INSERT INTO strict (ROWTIME, n) SELECT STREAM seen, n FROM raw;
INSERT INTO raw VALUES ('2026-01-01 10:00:00', 2), ('2026-01-01 08:00:00', 1);
INSERT INTO raw VALUES ('2026-01-01 09:00:00', 3);
INSERT INTO raw VALUES ('2026-01-01 10:00:00', 4);
ALTER PUMP drops, fails START;
--@ eventually
SELECT n FROM lenient;
--> 1
--> 2
--> 4
DESC STREAM lenient;
--> has Late Rows | 1
--@ eventually
DESC PUMP fails;
--> has Last Error | INVALID_VALUE: …earlier than the clock…
SELECT n FROM strict;
--> 1
--> 2

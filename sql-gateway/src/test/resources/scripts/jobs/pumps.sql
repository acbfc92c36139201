CREATE STREAM readings (sensor STRING, level INT);
CREATE TABLE latest (sensor STRING PRIMARY KEY, level INT, note STRING DEFAULT 'none');
CREATE STREAM relay (sensor STRING, level INT);

CREATE PUMP p AS INSERT INTO relay SELECT * FROM readings;
--> error INVALID_STATEMENT SELECT STREAM
CREATE PUMP p AS DELETE FROM latest;
--> error INVALID_STATEMENT CREATE TASK
CREATE PUMP p AS INSERT INTO latest SELECT STREAM * FROM readings;
--> error INVALID_STATEMENT The query gives 2 columns
CREATE PUMP p AS INSERT INTO relay SELECT STREAM sensor, ROWTIME FROM readings;
--> error INVALID_VALUE Column 'level'
CREATE PUMP p AS INSERT INTO relay SELECT STREAM * FROM readings LIMIT 1;
--> error NOT_SUPPORTED LIMIT
CREATE TABLE daily (sensor STRING PRIMARY KEY) PARTITIONED BY (day DATE);
CREATE PUMP p AS INSERT INTO daily PARTITION (day='2026-01-01') SELECT STREAM sensor FROM readings;
--> error INVALID_STATEMENT no PARTITION clause
CREATE PUMP p AS INSERT INTO latest (level) SELECT STREAM level FROM readings;
--> warning Column 'sensor' cannot be NULL
DROP PUMP p;

-- A stream is read from the pump's creation on, and no state of a key is lost to batching.
INSERT INTO readings (ROWTIME, sensor, level) VALUES ('2026-01-01 00:00:00', 'old', 0);
CREATE STREAM latest_changes ON TABLE latest strmproperties('read_mode'='cdc');
CREATE PUMP track AS INSERT INTO latest (sensor, level) SELECT STREAM * FROM readings;
INSERT INTO readings (ROWTIME, sensor, level)
VALUES ('2026-01-01 00:00:01', 'a', 1), ('2026-01-01 00:00:02', 'a', 2), ('2026-01-01 00:00:03', 'b', 3);
INSERT INTO readings (ROWTIME, sensor, level) VALUES ('2026-01-01 00:00:04', 'c', 4);
DESC PUMP track;
--> has State | STOPPED
--> has Lag | 2
--> has Last Run | NULL
ALTER PUMP track START;
--@ eventually
SELECT sensor, level, note, __meta_version FROM latest_changes WHERE __meta_op_type = 1;
--> a | 1 | none | 2
--> a | 2 | none | 3
--> b | 3 | none | 3
--> c | 4 | none | 3

ALTER PUMP track REWIND TO 'earliest';
--> error OBJECT_IN_USE STOP first
ALTER STREAM readings RESET;
--> error OBJECT_IN_USE readings is in use
ALTER PUMP $schema.* STOP;
TRUNCATE TABLE latest;
ALTER PUMP track REWIND TO '2026-01-01 00:00:03';
ALTER PUMP track START;
--@ eventually
SELECT sensor FROM latest;
--> b
--> c
ALTER PUMP track STOP;
ALTER PUMP track REWIND TO 'earliest';
CREATE OR REPLACE PUMP track STARTED AS INSERT INTO latest SELECT STREAM *, 'again' FROM readings WHERE level < 3;
--@ eventually
SELECT sensor, level FROM latest WHERE note = 'again';
--> old | 0
--> a | 2
DROP PUMP track;

-- Cycles, also through a view and a materialized view.
CREATE PUMP forward STARTED AS INSERT INTO relay SELECT STREAM * FROM readings;
CREATE MATERIALIZED VIEW peaks AS SELECT sensor, max(level) AS level FROM relay GROUP BY sensor;
CREATE VIEW shown AS SELECT * FROM peaks;
CREATE PUMP back AS INSERT INTO readings SELECT STREAM * FROM shown;
--> error INVALID_STATEMENT peaks -> readings -> relay -> peaks
CREATE PUMP p AS INSERT INTO peaks SELECT STREAM * FROM readings;
--> error INVALID_STATEMENT read-only
ALTER STREAM relay RESET;
--> error OBJECT_IN_USE relay is in use

-- A paused target holds the pump back, and a bad row holds back only what follows it.
ALTER STREAM relay PAUSE;
INSERT INTO readings (ROWTIME, sensor, level) VALUES ('2026-01-01 00:00:30', 'd', 5);
DESC PUMP forward;
--> has Lag | 1
--> has Last Error | NULL
CREATE OR REPLACE PUMP forward STARTED AS INSERT INTO relay SELECT STREAM sensor, 10 DIV level FROM readings;
INSERT INTO readings (ROWTIME, sensor, level) VALUES ('2026-01-01 00:00:31', 'e', 0);
ALTER STREAM relay RESUME;
--@ eventually
DESC PUMP forward;
--> has State | STARTED
--> has Last Error | INVALID_VALUE: …division by zero…
SELECT * FROM relay;
--> d | 2
CREATE OR REPLACE PUMP forward STARTED AS INSERT INTO relay SELECT STREAM * FROM readings;
--@ eventually
SELECT * FROM peaks;
--> d | 2
--> e | 0
DROP STREAM relay;
--> error OBJECT_IN_USE forward
DROP STREAM relay CASCADE;

-- A window is written when a row or a bound ends it.
CREATE TABLE minutes (minute TIMESTAMP, n BIGINT);
CREATE PUMP tally STARTED AS
INSERT INTO minutes SELECT STREAM FLOOR(ROWTIME TO MINUTE), count(*) FROM readings GROUP BY FLOOR(ROWTIME TO MINUTE);
INSERT INTO readings (ROWTIME, sensor) VALUES ('2026-01-01 00:00:40', 'f'), ('2026-01-01 00:01:00', 'g');
ALTER PUMP tally STOP;
ALTER STREAM readings ADVANCE TO '2026-01-01 00:02:00';
ALTER PUMP tally START;
--@ eventually
SELECT * FROM minutes;
--> 2026-01-01 00:00:00 | 1
--> 2026-01-01 00:01:00 | 1

-- From a table: the result at its creation, then each version, with deletes and moved keys.
CREATE TABLE seats (id INT PRIMARY KEY, guest STRING, rank INT);
INSERT INTO seats VALUES (1, 'ann', 1), (2, 'bob', 1), (3, 'cy', 1);
CREATE TABLE guests (guest STRING PRIMARY KEY, seat INT);
CREATE TABLE trail (guest STRING);
CREATE MUTABLE STREAM best (rank INT, id INT) PRIMARY KEY rank SETTINGS version_column='id';
CREATE PUMP seat AS INSERT INTO guests SELECT STREAM guest, id FROM seats;
CREATE PUMP note AS INSERT INTO trail SELECT STREAM guest FROM seats;
--> warning has no key
CREATE PUMP rank STARTED AS INSERT INTO best SELECT STREAM rank, id FROM seats;
UPDATE seats SET guest = if(id = 1, 'bob', 'ann') WHERE id < 3;
--@ eventually
DESC PUMP rank;
--> has Lag | 0
INSERT INTO seats VALUES (0, 'di', 1);
--@ eventually
DESC PUMP rank;
--> has Lag | 0
SELECT * FROM best;
--> 1 | 3
DELETE FROM seats WHERE id = 3;
ALTER PUMP seat, note START;
--@ eventually
SELECT * FROM guests;
--> bob | 1
--> ann | 2
--> di | 0
--@ eventually
SELECT count(*) FROM trail;
--> 6
ALTER PUMP seat STOP;
ALTER PUMP seat REWIND TO 'earliest';
--> error INVALID_STATEMENT native or foreign stream
ALTER TABLE guests DROP COLUMN seat;
--> error OBJECT_IN_USE would break pump 'seat'
ALTER TASK seat RESUME;
--> error INVALID_STATEMENT is a pump, not a task
SHOW PUMPS;
--> note
--> rank
--> seat
--> tally

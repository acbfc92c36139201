CREATE TABLE Orders (id BIGINT PRIMARY KEY, `odd name` DECIMAL(10,2) NOT NULL DEFAULT 1.5 COMMENT 'net') COMMENT 'Sales' PARTITIONED BY (day DATE);
CREATE TABLE log (name STRING DEFAULT 'it''s', n BIGINT) PARTITIONED BY (p INT);
CREATE STREAM changes ON TABLE orders STRMPROPERTIES ('read_mode'='cdc') COMMENT 'For billing';
CREATE VIEW big COMMENT 'Large' AS SELECT id + 1 AS next FROM changes;
CREATE MUTABLE STREAM prices (sku STRING) PRIMARY KEY sku;
CREATE STREAM visits (n INT);
CREATE MATERIALIZED VIEW days AS SELECT day, count(*) AS n FROM orders GROUP BY day;
CREATE PUMP copy AS INSERT INTO log (n, p) SELECT STREAM n, 1 FROM visits;
INSERT INTO visits VALUES (1);
INSERT INTO orders VALUES (1, 1, '2026-01-01'), (2, 2, '2026-01-01');
DELETE FROM orders WHERE id = 1;

SELECT count(*) FROM information_schema.schemata WHERE schema_name IN ('default', '$schema');
--> 2
SELECT table_name, table_type, version, row_count, comment FROM INFORMATION_SCHEMA.TABLES
WHERE table_schema = '$schema' AND table_name <> 'days' ORDER BY lower(table_name);
--> big | VIEW | NULL | NULL | Large
--> changes | CHANGE STREAM | NULL | NULL | For billing
--> log | BASE TABLE | 1 | 0 | NULL
--> Orders | BASE TABLE | 3 | 1 | Sales
--> prices | MUTABLE STREAM | 1 | 0 | NULL
--> visits | NATIVE STREAM | 2 | NULL | NULL
SELECT last_commit = get_latest_timestamp('orders'), topic LIKE '%.orders' FROM information_schema.tables
WHERE information_schema.tables.table_schema = '$schema' AND tables.table_name = 'Orders';
--> true | true

SELECT table_name, ordinal_position, column_name, data_type, is_nullable, column_default, key_position, comment
FROM information_schema.columns WHERE table_schema = '$schema' AND table_name IN ('Orders', 'log', 'big');
--> Orders | 1 | id | BIGINT | NO | NULL | 2 | NULL
--> Orders | 2 | odd name | DECIMAL(10,2) | NO | 1.50 | NULL | net
--> Orders | 3 | day | DATE | NO | NULL | 1 | NULL
--> log | 1 | name | STRING | YES | 'it''s' | NULL | NULL
--> log | 2 | n | BIGINT | YES | NULL | NULL | NULL
--> log | 3 | p | INT | NO | NULL | NULL | NULL
--> big | 1 | next | BIGINT | YES | NULL | NULL | NULL
SELECT t.table_name, count(*) FROM information_schema.tables t JOIN information_schema.columns USING (table_schema, table_name)
WHERE table_schema = '$schema' AND table_type LIKE '%STREAM' GROUP BY 1;
--> changes | 6
--> prices | 1
--> visits | 1

ALTER STREAM prices PAUSE;
SELECT stream_name, stream_type, state, table_name, read_mode, offset_version, lag, has_data,
  seconds_until_stale BETWEEN 335 * 3600 AND 336 * 3600, stale_after > current_timestamp()
FROM information_schema.streams WHERE stream_schema = '$schema';
--> changes | CHANGE STREAM | ACTIVE | Orders | cdc | 1 | 2 | true | true | true
--> prices | MUTABLE STREAM | PAUSED | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> visits | NATIVE STREAM | ACTIVE | NULL | NULL | NULL | NULL | NULL | NULL | NULL

-- A write that reads the views consumes nothing, and a task sees the jobs too.
INSERT INTO log SELECT stream_name, lag, 0 FROM information_schema.streams WHERE stream_schema = '$schema' AND has_data;
--> affected 1
INSERT INTO log SELECT column_name, 0, 0 FROM information_schema.columns WHERE table_schema = '$schema' AND table_name = 'big';
--> affected 1
SELECT stream_has_data('changes');
--> true
CREATE TASK watch SCHEDULE='10 milliseconds' AS INSERT OVERWRITE log PARTITION (p = 7)
SELECT job_name, lag FROM information_schema.jobs WHERE job_schema = '$schema' AND job_type = 'PUMP';
--@ eventually
SELECT name, n FROM log WHERE p = 7;
--> copy | 1
ALTER TASK watch SUSPEND;
--@ eventually
SELECT job_name, job_type, state, lag, last_run IS NULL, last_error, substr(definition, 1, 11)
FROM information_schema.jobs WHERE job_schema = '$schema';
--> copy | PUMP | STOPPED | 1 | true | NULL | CREATE PUMP
--> days | MATERIALIZED VIEW | ACTIVE | 0 | false | NULL | CREATE MATE
--> watch | TASK | SUSPENDED | 0 | false | NULL | CREATE TASK

-- A view of the columns is among the things that it lists.
CREATE VIEW own AS SELECT column_name FROM information_schema.columns WHERE table_schema = '$schema' AND table_name = 'own';
SELECT * FROM own;
--> column_name

-- A stream that has lost its table, and a view of it, hide nothing else.
DROP MATERIALIZED VIEW days;
DROP TABLE orders;
SELECT state, table_schema, table_name, lag FROM information_schema.streams WHERE stream_schema = '$schema' AND stream_name = 'changes';
--> STALE | NULL | Orders | NULL
SELECT column_name, data_type FROM information_schema.columns WHERE table_schema = '$schema' AND table_name IN ('big', 'changes');
--> next | NULL

USE Information_Schema; SELECT count(*) FROM schemata WHERE schema_name = 'default';
--> 1
SHOW TABLES IN information_schema LIKE 's%';
--> schemata
--> streams
USE information_schema; SHOW STREAMS;
--> empty
DESC information_schema.streams;
--> has lag | BIGINT
EXPLAIN SELECT * FROM information_schema.jobs;
--> has Scan information_schema.jobs

SELECT * FROM information_schema.tabels;
--> error OBJECT_NOT_FOUND Did you mean 'tables'?
--> at 1:15
SELECT * FROM elsewhere.information_schema.tables;
--> error OBJECT_NOT_FOUND Project 'elsewhere'
SELECT * FROM information_schema.tables VERSION AS OF 1;
--> error INVALID_STATEMENT has no versions
SELECT STREAM * FROM information_schema.tables;
--> error NOT_SUPPORTED information_schema
CREATE MATERIALIZED VIEW m AS SELECT count(*) AS n FROM information_schema.tables;
--> error NOT_SUPPORTED information_schema
DELETE FROM information_schema.tables;
--> error INVALID_STATEMENT read-only
INSERT INTO information_schema.schemata (schema_name) VALUES ('x');
--> error INVALID_STATEMENT read-only
CREATE TABLE information_schema.t (a INT);
--> error INVALID_STATEMENT read-only
CREATE STREAM s ON TABLE information_schema.tables STRMPROPERTIES ('read_mode'='cdc');
--> error INVALID_STATEMENT read-only
CREATE SCHEMA IF NOT EXISTS information_schema;
--> error INVALID_STATEMENT read-only
DROP SCHEMA IF EXISTS information_schema CASCADE;
--> error INVALID_STATEMENT read-only
DROP VIEW IF EXISTS information_schema.tables;
--> error INVALID_STATEMENT read-only

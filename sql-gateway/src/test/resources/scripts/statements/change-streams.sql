CREATE TABLE src (id INT PRIMARY KEY);
CREATE TABLE dst (id INT PRIMARY KEY, n INT);
CREATE STREAM s ON TABLE src VERSION AS OF 0 COMMENT 'first' STRMPROPERTIES ("read_mode"="APPEND");
CREATE STREAM other ON TABLE src TIMESTAMP AS OF "2000-01-01" STRMPROPERTIES ('read_mode'='cdc');
CREATE VIEW v AS SELECT id FROM s;
DESC STREAM s;
--> ordered
--> Name | s
--> Project | tidemark
--> Create Time | *
--> Last Modified Time | *
--> Offset Version | 1
--> Reference Table Project | tidemark
--> Reference Table Name | src
--> Reference Table Id | *
--> Reference Table Version | 1
--> Parameters | {"comment":"first","read_mode":"append"}
--> State | ACTIVE
--> Stale After | NULL
--> Topic | tidemark.$schema.src
--> Consumer Group | tidemark.stream.$schema.s

CREATE STREAM bad ON TABLE src;
--> error INVALID_STATEMENT read_mode
CREATE STREAM bad ON TABLE src STRMPROPERTIES ('readmode'='cdc');
--> error INVALID_STATEMENT Did you mean 'read_mode'?
--> at 1:48
CREATE STREAM bad ON TABLE v STRMPROPERTIES ('read_mode'='cdc');
--> error INVALID_STATEMENT is a view
CREATE STREAM bad ON TABLE src VERSION AS OF 2 STRMPROPERTIES ('read_mode'='cdc');
--> error VERSION_NOT_FOUND
--> at 1:46
CREATE STREAM bad ON TABLE src VERSION AS OF 1.5 STRMPROPERTIES ('read_mode'='cdc');
--> error INVALID_VALUE whole number
SELECT repeat('é', 513);
--> save long
ALTER STREAM s SET STRMPROPERTIES ('comment'='$long');
--> error INVALID_STATEMENT 1024
ALTER STREAM s SET STRMPROPERTIES ('read_mode'='append', 'comment'='second');
DESC s;
--> has Parameters | {"comment":"second","read_mode":"append"}
INSERT INTO s VALUES (1);
--> error INVALID_STATEMENT is a stream, not a table

-- Wherever a write names a stream, it consumes it.
INSERT INTO src VALUES (1);
EXPLAIN INSERT INTO dst SELECT id, 0 FROM s;
INSERT INTO dst VALUES (1, (SELECT count(*) FROM v));
SELECT n, stream_has_data('s'), stream_has_data('other') FROM dst;
--> 1 | false | true
INSERT INTO src VALUES (2);
UPDATE dst SET n = (SELECT count(*) FROM s) WHERE false AND EXISTS (SELECT 1 FROM other LIMIT 0);
SELECT stream_has_data('s'), stream_has_data('other');
--> false | false
INSERT INTO src VALUES (3);
MERGE INTO dst USING src ON dst.id = src.id WHEN MATCHED AND dst.id IN (SELECT id FROM v) THEN DELETE;
CREATE TABLE IF NOT EXISTS dst AS SELECT * FROM other;
SELECT stream_has_data('s'), stream_has_data('other');
--> false | true

-- RESTORE names the streams that it could give back.
INSERT INTO src VALUES (4);
INSERT INTO dst SELECT id, 0 FROM s;
RESTORE TABLE dst TO VERSION AS OF 2;
--> warning stream 's'
SELECT * FROM s;
--> empty
RESTORE TABLE dst TO VERSION AS OF 2 WITH STREAMS;
--> affected 0
--> no warning
SELECT * FROM s;
--> 4
RESTORE TABLE dst TO TIMESTAMP AS OF '2000-01-01';
--> error VERSION_NOT_FOUND
RESTORE TABLE dst TO LSN 'x';
--> error INVALID_VALUE not a valid BIGINT
RESTORE TABLE dst TO VERSION AS OF 1.5;
--> error INVALID_VALUE 1.5

-- A stream follows its table through a rename, and outlives it.
ALTER TABLE src RENAME TO renamed;
SHOW CREATE STREAM other;
--> save creation
DROP STREAM other;
$creation;
DROP STREAM s;
--> error OBJECT_IN_USE view 'v'
DROP TABLE renamed;
CREATE TABLE renamed (id INT PRIMARY KEY);
ALTER STREAM other ON TABLE renamed VERSION AS OF 1;
--> error INVALID_STATEMENT dropped
INSERT INTO dst SELECT id, 0 FROM other WHERE false;
--> error STREAM_STALE
DESC STREAM s;
--> has Reference Table Name | renamed
DESC STREAM other;
--> has State | STALE
--> has Reference Table Version | NULL
DROP STREAM s CASCADE;
SHOW STREAMS;
--> other

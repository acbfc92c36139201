CREATE MUTABLE STREAM m (k string, v int32, n uint8) SETTINGS version_column='v', late_insert_overrides=false;
--> warning first column, 'k'
CREATE STREAM e (n INT) TBLPROPERTIES ('on_late'='drop');
SHOW STREAMS;
--> e
--> m
SHOW TABLES;
--> empty

-- The version rule governs INSERT, and other writes apply as written.
INSERT INTO m VALUES ('a', 5, 1), ('a', 4, 2), ('a', 5, 3);
UPDATE m SET v = 1;
MERGE INTO m USING (SELECT 'a' AS k) s ON m.k = s.k WHEN MATCHED THEN UPDATE SET v = 0;
SELECT * FROM m;
--> a | 0 | 1

INSERT INTO e (n, ROWTIME) VALUES (2, '2026-01-01 10:00:00'), (1, '2026-01-01 09:00:00');
INSERT INTO e (ROWTIME, n) SELECT ROWTIME, n + 10 FROM e;
--> affected 1
--> warning
UPDATE e SET n = 0;
--> error INVALID_STATEMENT append-only
DELETE FROM e;
--> error INVALID_STATEMENT append-only
INSERT OVERWRITE e VALUES (1);
--> error INVALID_STATEMENT append-only
ALTER STREAM e ADVANCE TO '2026-01-01 11:00:00';
ALTER STREAM e ADVANCE TO '2026-01-01 10:30:00';
--> warning 2026-01-01 11:00:00
DESC STREAM e;
--> has Clock | 2026-01-01 11:00:00
--> has Late Rows | 1

-- A list applies in whole or not at all.
ALTER STREAM e, nothing PAUSE;
--> error OBJECT_NOT_FOUND
--> at 1:17
DESC STREAM e;
--> has State | ACTIVE
ALTER STREAM $schema.*, e PAUSE;
--@ timeout 200
DELETE FROM m;
--> error STREAM_PAUSED
TRUNCATE TABLE m;
--> affected 1
DESC STREAM m;
--> has State | PAUSED
ALTER STREAM m, e RESUME;

ALTER STREAM m RESET;
--> warning no clock
ALTER STREAM e RESET;
--> warning replay
DESC e;
--> has Clock | 1970-01-01 00:00:00
ALTER STREAM e SET TBLPROPERTIES ('on_late'='fail');
SHOW CREATE STREAM e;
--> save creation
DROP STREAM e;
$creation;
ALTER STREAM e RESET;
--> no warning

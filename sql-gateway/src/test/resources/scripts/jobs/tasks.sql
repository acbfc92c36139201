CREATE TABLE visits (id INT PRIMARY KEY, pages INT);
CREATE TABLE seen (id INT, pages INT);
CREATE STREAM fresh ON TABLE visits strmproperties('read_mode'='append');

-- A task is checked when it is made.
CREATE TASK t AS INSERT INTO seen VALUES (1, 1);
--> error INVALID_STATEMENT Nothing would ever run the task
CREATE TASK t SCHEDULE='often' AS INSERT INTO seen VALUES (1, 1);
--> error INVALID_STATEMENT 'often' is not a SCHEDULE
--> at 1:24
CREATE TASK t SCHEDULE='0 seconds' AS INSERT INTO seen VALUES (1, 1);
--> error INVALID_STATEMENT SCHEDULE
CREATE TASK t SCHEDULE='1 month' AS INSERT INTO seen VALUES (1, 1);
--> error INVALID_STATEMENT SCHEDULE
CREATE TASK t SCHEDULE='1 hour' AS INSERT INTO seen VALUES (1);
--> error INVALID_STATEMENT 1 column
CREATE TASK t SCHEDULE='1 hour' AS INSERT INTO sean VALUES (1, 1);
--> error OBJECT_NOT_FOUND Did you mean 'seen'?
CREATE TASK t SCHEDULE='1 hour' AS UPDATE seen SET page = 1;
--> error COLUMN_NOT_FOUND page
CREATE TASK t WHEN stream_has_data('visits') AS DELETE FROM seen;
--> error INVALID_STATEMENT not a change stream
CREATE TASK t SCHEDULE='1 hour' WHEN 7 AS DELETE FROM seen;
--> error INVALID_STATEMENT WHEN takes a condition
CREATE TASK seen SCHEDULE='1 hour' AS DELETE FROM seen;
--> error OBJECT_EXISTS
CREATE OR REPLACE TASK seen SCHEDULE='1 hour' AS DELETE FROM seen;
--> error INVALID_STATEMENT is a table, not a task
SHOW TASKS;
--> empty

INSERT INTO visits VALUES (1, 5);
CREATE TASK keep WHEN stream_has_data('fresh') AS INSERT INTO seen SELECT id, 100 DIV pages FROM fresh;
--@ eventually
SELECT * FROM seen;
--> 1 | 20
SHOW TASKS;
--> keep
DESC TASK keep;
--> has State | ACTIVE
--> has Lag | 0
--> has Last Error | NULL

-- A suspended task leaves its stream alone.
ALTER TASK keep SUSPEND;
INSERT INTO visits VALUES (2, 10);
DESC TASK keep;
--> has State | SUSPENDED
--> has Lag | 1
ALTER TASK keep RESUME;
--@ eventually
SELECT * FROM seen;
--> 1 | 20
--> 2 | 10

-- A failure consumes nothing, and its error goes once the task gets past it.
INSERT INTO visits VALUES (3, 0);
--@ eventually
DESC TASK keep;
--> has Last Error | INVALID_VALUE: …division by zero…
UPDATE visits SET pages = 50 WHERE id = 3;
--@ eventually
DESC TASK keep;
--> has Last Error | NULL
--> has Lag | 0

-- It follows a renamed table, and never writes to a namesake.
ALTER TABLE seen RENAME TO kept;
CREATE TABLE seen (id INT, pages INT);
INSERT INTO visits VALUES (4, 100);
--@ eventually
SELECT * FROM kept WHERE id > 2;
--> 3 | 2
--> 4 | 1
SELECT * FROM seen;
--> empty
ALTER TABLE visits RENAME COLUMN pages TO views;
--> error OBJECT_IN_USE would break task 'keep'
DROP STREAM fresh;
--> error OBJECT_IN_USE keep
DROP TABLE kept;
--> error OBJECT_IN_USE keep

-- Waiting for a pause is no failure.
ALTER STREAM fresh PAUSE;
INSERT INTO visits VALUES (5, 25);
CREATE OR REPLACE TASK keep AS INSERT INTO seen SELECT id, pages FROM fresh;
DESC TASK keep;
--> has Lag | 1
--> has Last Error | NULL
ALTER STREAM fresh RESUME;
--@ eventually
SELECT * FROM seen;
--> 5 | 25
SHOW CREATE TASK keep;
--> CREATE OR REPLACE TASK keep AS INSERT INTO seen SELECT id, pages FROM fresh
DROP TABLE kept;
DROP STREAM fresh CASCADE;
SHOW TASKS;
--> empty

CREATE TABLE ticks (id INT PRIMARY KEY, n INT);
INSERT INTO ticks VALUES (1, 0);
CREATE TASK tick SCHEDULE='20 milliseconds' AS UPDATE ticks SET n = n + 1 WHERE n < 3;
CREATE TASK broken SCHEDULE='10ms' AS UPDATE ticks SET n = 1 DIV (n - n);
--@ eventually
SELECT n FROM ticks;
--> 3
--@ eventually
DESC TASK broken;
--> has State | SUSPENDED
--> has Last Error | INVALID_VALUE: …division by zero…
DROP TASK tick;
DROP TASK IF EXISTS tick;
ALTER TASK tick RESUME;
--> error OBJECT_NOT_FOUND Task 'tick' does not exist

-- A native stream takes its rows in order of ROWTIME. This one leaves late rows out.
CREATE STREAM readings (sensor STRING, celsius INT) TBLPROPERTIES ('on_late'='drop');

-- The second reading was sent in Fahrenheit.
INSERT INTO readings (ROWTIME, sensor, celsius)
VALUES ('2026-01-01 10:00:00', 'roof', 20), ('2026-01-01 10:05:00', 'roof', 72), ('2026-01-01 11:00:00', 'roof', 23);

-- The stream's clock has passed 10:05, so a correction is late.
INSERT INTO readings (ROWTIME, sensor, celsius) VALUES ('2026-01-01 10:05:00', 'roof', 22);
--> affected 0

-- While the stream is paused its writers wait, so nothing slips in during the repair.
ALTER STREAM readings PAUSE;
CREATE TABLE saved_readings AS SELECT ROWTIME AS taken, sensor, celsius FROM readings;
UPDATE saved_readings SET celsius = 22 WHERE celsius = 72;

-- TRUNCATE removes the rows, and RESET turns the clock back to 1970.
TRUNCATE TABLE readings;
ALTER STREAM readings RESET;
ALTER STREAM readings RESUME;

-- Now the past can be replayed.
INSERT INTO readings (ROWTIME, sensor, celsius) SELECT taken, sensor, celsius FROM saved_readings;

SELECT floor(ROWTIME TO HOUR) AS hour, max(celsius) AS warmest FROM readings GROUP BY 1 ORDER BY 1;
--> 2026-01-01 10:00:00 | 22
--> 2026-01-01 11:00:00 | 23

CREATE FOREIGN STREAM clicks (id INT NOT NULL, page STRING) OPTIONS (topic 'none-$schema', on_error 'dead-letter');
--> warning does not exist yet
SELECT *, ROWTIME, __offset FROM clicks;
--> empty
SHOW STREAMS;
--> clicks
DESC STREAM clicks;
--> has id | INT NOT NULL
--> has Format | json
--> has Start | earliest
--> has Dead Letter Topic | tidemark.$schema.clicks.dlq
SELECT __op FROM clicks;
--> error COLUMN_NOT_FOUND __op

-- It is read-only, and has no versions, clock or pause.
INSERT INTO clicks VALUES (1, 'a');
--> error INVALID_STATEMENT foreign stream
SELECT * FROM clicks VERSION AS OF 1;
--> error INVALID_STATEMENT foreign stream
ALTER STREAM clicks PAUSE;
--> warning did nothing
ALTER STREAM $schema.* RESET;
--> warning did nothing
DESC STREAM clicks;
--> has State | ACTIVE

CREATE FOREIGN STREAM bad (id INT) OPTIONS (format 'json');
--> error INVALID_STATEMENT needs a topic
CREATE FOREIGN STREAM bad (id INT) OPTIONS (topic 't', format 'xml');
--> error INVALID_STATEMENT debezium-avro
--> at 1:56
CREATE FOREIGN STREAM bad (id INT) OPTIONS (topic 't', strat 'latest');
--> error INVALID_STATEMENT Did you mean 'start'
CREATE FOREIGN STREAM bad (id INT) OPTIONS (topic 't', start 'yesterday');
--> error INVALID_STATEMENT earliest
CREATE FOREIGN STREAM bad (id INT) OPTIONS (topic 'a b');
--> error INVALID_STATEMENT ASCII
CREATE FOREIGN STREAM bad (id INT PRIMARY KEY) OPTIONS (topic 't');
--> error INVALID_STATEMENT no key
CREATE FOREIGN STREAM bad (__offset INT) OPTIONS (topic 't');
--> error INVALID_STATEMENT __offset

CREATE VIEW pages AS SELECT page FROM clicks;
DROP STREAM clicks;
--> error OBJECT_IN_USE pages
DROP STREAM clicks CASCADE;
SHOW STREAMS;
--> empty

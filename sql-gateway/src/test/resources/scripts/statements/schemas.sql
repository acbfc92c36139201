CREATE SCHEMA $schema;
--> error OBJECT_EXISTS
--> at 1:15
CREATE SCHEMA IF NOT EXISTS $schema;
CREATE SCHEMA `a-b`;
--> error INVALID_STATEMENT letters, digits and underscores
CREATE SCHEMA other.x;
--> error OBJECT_NOT_FOUND project 'tidemark'
CREATE SCHEMA tidemark.two_$schema;
SHOW SCHEMAS LIKE '%$schema';
--> $schema
--> two_$schema

-- USE lasts for its request.
USE two_$schema; CREATE TABLE T1 (n INT); CREATE STREAM s1 (n INT); SHOW TABLES;
--> T1
SHOW TABLES;
--> empty
SET SCHEMA 'two_$schema'; SHOW STREAMS;
--> s1
SHOW TABLES IN two_$schema LIKE 't*';
--> T1
USE nowhere;
--> error OBJECT_NOT_FOUND Schema 'nowhere'
--> at 1:5
SHOW TASKS;
--> empty

-- One namespace holds every kind of object.
CREATE VIEW two_$schema.t1 AS SELECT 1 AS n;
--> error OBJECT_EXISTS
DROP VIEW two_$schema.t1;
--> error INVALID_STATEMENT is a table, not a view
DROP TABLE IF EXISTS two_$schema.s1;
--> error INVALID_STATEMENT is a native stream, not a table

CREATE VIEW outside AS SELECT * FROM tidemark.two_$schema.t1;
DROP SCHEMA two_$schema;
--> error OBJECT_IN_USE native stream 's1', table 'T1', view 'outside'
DROP SCHEMA two_$schema CASCADE;
SHOW TABLES;
--> empty
DROP SCHEMA IF EXISTS two_$schema;
DROP TABLE IF EXISTS two_$schema.t1;
DROP SCHEMA two_$schema;
--> error OBJECT_NOT_FOUND
DROP SCHEMA default CASCADE;
--> error INVALID_STATEMENT always exists

SELECT 1 EMIT PERIODIC 2s;
--> error NOT_SUPPORTED
KILL QUERY 'none';
--> error OBJECT_NOT_FOUND SHOW QUERIES

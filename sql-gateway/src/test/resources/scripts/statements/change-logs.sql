-- A table can keep cdc rows as they come, under the names that they have.
CREATE TABLE src (id INT PRIMARY KEY);
CREATE STREAM s ON TABLE src STRMPROPERTIES ('read_mode'='cdc');
INSERT INTO src VALUES (1);
DELETE FROM src;
CREATE TABLE audit AS SELECT * FROM s;
SELECT id, __meta_op_type FROM audit;
--> 1 | 1
--> 1 | 0
SELECT * FROM s;
--> empty

-- In that table's own cdc rows, its columns give way to those that cdc adds.
CREATE STREAM audited ON TABLE audit STRMPROPERTIES ('read_mode'='cdc');
CREATE VIEW seen AS SELECT id, __meta_op_type_1 AS kept, __meta_op_type AS op FROM audited;
DELETE FROM audit WHERE __meta_op_type = 1;
SELECT * FROM seen;
--> 1 | 1 | 0
CREATE TABLE again AS SELECT * FROM audited;
SELECT __meta_op_type_1, __meta_op_type_2, __meta_op_type FROM table_changes('again', 0);
--> 1 | 0 | 1

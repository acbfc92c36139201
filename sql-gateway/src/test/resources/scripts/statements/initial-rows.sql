-- A table that was emptied before the stream began has no initial rows to wait for.
CREATE TABLE t (id INT PRIMARY KEY);
INSERT INTO t VALUES (1);
CREATE STREAM before_delete ON TABLE t STRMPROPERTIES ('read_mode'='cdc', 'show_initial_rows'='true');
SELECT stream_has_data('before_delete');
--> true
DELETE FROM t;
CREATE STREAM after_delete ON TABLE t STRMPROPERTIES ('read_mode'='cdc', 'show_initial_rows'='true');
SELECT stream_has_data('after_delete');
--> false
INSERT INTO t VALUES (2);
SELECT stream_has_data('after_delete');
--> true

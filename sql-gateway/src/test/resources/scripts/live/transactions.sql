-- A stream's row meets all that its own transaction wrote, and nothing later.
CREATE STREAM sales (item INT);
CREATE TABLE items (id INT PRIMARY KEY, name STRING);
--@ open named
SELECT STREAM s.item, i.name FROM sales s LEFT JOIN items i ON i.id = s.item;
BEGIN; INSERT INTO sales VALUES (1); INSERT INTO items VALUES (1, 'pen'); COMMIT; UPDATE items SET name = 'ink';
--@ expect named
--> + 1 | pen
--@ close named

-- A transfer changes two accounts and adds two rows to the ledger, in one transaction.
CREATE TABLE IF NOT EXISTS accounts (id BIGINT PRIMARY KEY, balance BIGINT);
INSERT INTO accounts VALUES (0, 0), (1, 0), (2, 0), (3, 0), (4, 0), (5, 0), (6, 0), (7, 0);

-- These three have no key, so whatever is applied twice shows twice.
CREATE TABLE IF NOT EXISTS ledger (request BIGINT, item BIGINT, amount BIGINT);
CREATE TABLE IF NOT EXISTS mirror (request BIGINT, item BIGINT, amount BIGINT);
CREATE TABLE IF NOT EXISTS archive (request BIGINT, item BIGINT, amount BIGINT);

CREATE PUMP IF NOT EXISTS copier STARTED AS
  INSERT INTO mirror SELECT STREAM request, item, amount FROM ledger;

-- Consumers race to move the events into the archive.
CREATE TABLE IF NOT EXISTS events (request BIGINT, item BIGINT PRIMARY KEY)
  TBLPROPERTIES ('kafka.format' = 'json', 'write.bucket.num' = '2');
CREATE STREAM IF NOT EXISTS new_events ON TABLE events strmproperties('read_mode' = 'cdc');

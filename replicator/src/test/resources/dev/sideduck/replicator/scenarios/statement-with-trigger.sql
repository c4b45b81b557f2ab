-- What a trigger writes for a statement that is not logged as rows is not lost.
-- copies: stock stock_log
CREATE TABLE stock (id INT PRIMARY KEY, n INT);
CREATE TABLE stock_log (id INT, n INT);
CREATE TRIGGER on_stock AFTER UPDATE ON stock FOR EACH ROW INSERT INTO stock_log VALUES (NEW.id, NEW.n);
INSERT INTO stock VALUES (1, 5);
-- live
SET SESSION binlog_format = STATEMENT;
UPDATE stock SET n = 4;

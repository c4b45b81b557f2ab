-- Changes that one session logs as statements are not silently lost.
-- copies: prices
CREATE TABLE prices (id INT AUTO_INCREMENT PRIMARY KEY, cents INT);
INSERT INTO prices VALUES (1, 100), (2, 200), (3, 300);
-- live
SET SESSION binlog_format = STATEMENT;
UPDATE prices SET cents = cents * 2 WHERE id < 3;
INSERT INTO prices (cents) VALUES (400);
SET SESSION binlog_format = MIXED;
/* batch */ DELETE FROM prices WHERE id = 3;
SET SESSION binlog_format = ROW;
INSERT INTO prices (cents) VALUES (500);

-- DDL that changes values without logging rows leads to a new copy of that table alone.
-- copies: narrowed converted numbered
CREATE TABLE narrowed (id INT PRIMARY KEY, n INT, d DECIMAL(5,2));
CREATE TABLE converted (s VARCHAR(5));
CREATE TABLE numbered (s CHAR(1));
CREATE TABLE untouched (id INT);
INSERT INTO narrowed VALUES (1, 1000, 1.25), (2, NULL, NULL);
INSERT INTO converted VALUES ('é水');
INSERT INTO numbered VALUES ('a'), ('b');
-- live
SET SESSION sql_mode = '';
ALTER TABLE narrowed MODIFY n TINYINT NOT NULL, MODIFY d DECIMAL(5,1);
ALTER TABLE converted CONVERT TO CHARACTER SET latin1;
ALTER TABLE numbered ADD id INT AUTO_INCREMENT PRIMARY KEY;
INSERT INTO numbered (s) VALUES ('c');

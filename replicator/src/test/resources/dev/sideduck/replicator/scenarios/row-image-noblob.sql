-- Without BLOBs in the row image, those that an update leaves alone keep their values.
CREATE TABLE docs (id INT PRIMARY KEY, body TEXT, scan BLOB, n INT);
CREATE TABLE docs_keyless (body TEXT, n INT);
INSERT INTO docs VALUES (1, 'one', X'01', 0), (2, 'two', X'02', 0);
INSERT INTO docs_keyless VALUES ('one', 0), ('two', 0);
-- live
SET SESSION binlog_row_image = NOBLOB;
UPDATE docs SET n = 1, id = id + 10;
UPDATE docs SET body = 'new' WHERE id = 11;
INSERT INTO docs (id) VALUES (3);
UPDATE docs_keyless SET n = 1 WHERE body = 'two';

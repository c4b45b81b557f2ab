-- Rows stay right while the key that identifies them is dropped, replaced and added.
CREATE TABLE tags (id INT PRIMARY KEY, code CHAR(2) NOT NULL, n INT UNIQUE);
INSERT INTO tags VALUES (1, 'a', NULL), (2, 'b', NULL), (3, 'c', 3);
-- live
ALTER TABLE tags DROP PRIMARY KEY;
INSERT INTO tags VALUES (1, 'a', NULL);
DELETE FROM tags WHERE id = 1 LIMIT 1;
ALTER TABLE tags ADD UNIQUE (code);
UPDATE tags SET id = 9;
DROP INDEX code ON tags;
UPDATE tags SET code = 'z';
ALTER TABLE tags ADD more INT NOT NULL DEFAULT 1;
DELETE FROM tags WHERE n IS NULL LIMIT 1;

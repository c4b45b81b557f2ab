-- Virtual and stored generated columns match MySQL, including ones added or redefined while streaming.
-- copies: tiles
CREATE TABLE tiles (id INT PRIMARY KEY, w INT, area INT AS (w * h) VIRTUAL, h INT, label VARCHAR(30) AS (CONCAT(w, 'x', h)) STORED);
INSERT INTO tiles (id, w, h) VALUES (1, 2, 3), (2, 4, NULL), (3, 5, 5);
-- live
INSERT INTO tiles (id, w, h) VALUES (4, 6, 7);
ALTER TABLE tiles ADD COLUMN rim INT AS (2 * (w + h)) STORED;
ALTER TABLE tiles ADD COLUMN half INT AS (w DIV 2) VIRTUAL AFTER id;
ALTER TABLE tiles MODIFY label VARCHAR(30) AS (CONCAT(h, ' by ', w)) STORED;
UPDATE tiles SET h = 9 WHERE id = 2;
INSERT INTO tiles (id, w, h) VALUES (5, 1, 1);

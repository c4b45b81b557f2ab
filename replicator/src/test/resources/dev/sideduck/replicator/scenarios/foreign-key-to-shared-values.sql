-- A foreign key may refer to a value that several parent rows share, so children can return after a cascade.
/*!80400 SET SESSION restrict_fk_on_non_standard_key = OFF */;
CREATE TABLE editions (book INT, n INT, PRIMARY KEY (book, n));
CREATE TABLE reviews (id INT PRIMARY KEY, book INT, FOREIGN KEY (book) REFERENCES editions (book) ON DELETE CASCADE);
INSERT INTO editions VALUES (1, 1), (1, 2);
INSERT INTO reviews VALUES (1, 1);
-- live
BEGIN;
DELETE FROM editions WHERE n = 1;
INSERT INTO reviews VALUES (2, 1);
COMMIT;

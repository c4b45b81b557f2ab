-- A key that is deleted and then inserted again loses its old children and keeps its new ones, among inserts of other keys.
CREATE TABLE orders (id INT PRIMARY KEY);
CREATE TABLE parcels (id INT PRIMARY KEY, `order` INT, FOREIGN KEY (`order`) REFERENCES orders (id) ON DELETE CASCADE);
CREATE TABLE scans (id INT PRIMARY KEY, parcel INT, FOREIGN KEY (parcel) REFERENCES parcels (id) ON DELETE CASCADE);
CREATE TABLE codes (code VARCHAR(9) PRIMARY KEY);
CREATE TABLE uses (id INT PRIMARY KEY, code VARCHAR(9), FOREIGN KEY (code) REFERENCES codes (code) ON DELETE CASCADE);
INSERT INTO orders VALUES (-1), (1), (2), (3);
INSERT INTO parcels VALUES (5, -1), (10, 1), (20, 2), (30, 3);
INSERT INTO scans VALUES (50, 5), (100, 10), (200, 20), (300, 30);
INSERT INTO codes VALUES ('ab');
INSERT INTO uses VALUES (1, 'ab');
-- live
BEGIN;
DELETE FROM orders WHERE id = 1;
INSERT INTO orders VALUES (4);
DELETE FROM orders WHERE id = -1;
INSERT INTO orders VALUES (5), (-1);
INSERT INTO parcels VALUES (6, -1);
DELETE FROM orders WHERE id = 2;
INSERT INTO parcels VALUES (20, 4);
INSERT INTO scans VALUES (201, 20);
DELETE FROM codes;
INSERT INTO codes VALUES ('AB');
INSERT INTO uses VALUES (2, 'AB');
COMMIT;

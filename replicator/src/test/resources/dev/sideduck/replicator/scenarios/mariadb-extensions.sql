-- MariaDB's own types, compressed columns, hash keys and sequences.
-- needs: mariadb
CREATE SEQUENCE numbers NOCACHE;
CREATE TABLE hosts (id UUID PRIMARY KEY, v4 INET4, v6 INET6, note TEXT COMPRESSED, url TEXT, UNIQUE (url));
INSERT INTO hosts VALUES ('123e4567-e89b-12d3-a456-426655440000', '10.0.0.0', '::ffff:1.2.3.4', REPEAT('a', 500), 'u1');
-- live
INSERT INTO hosts VALUES ('00000000-0000-4000-8000-000000000000', '0.0.0.0', '2001:db8::', REPEAT('b', 500), CONCAT('u', NEXTVAL(numbers) + 1));
ALTER TABLE hosts ADD COLUMN IF NOT EXISTS n INT DEFAULT 4, ADD IF NOT EXISTS v4 INT;
UPDATE hosts SET note = 'short', n = NEXTVAL(numbers);
CREATE OR REPLACE TABLE docs (j JSON, u UUID);
INSERT INTO docs VALUES ('{"a":  1}', 'ffffffff-ffff-4fff-bfff-ffffffffff00');

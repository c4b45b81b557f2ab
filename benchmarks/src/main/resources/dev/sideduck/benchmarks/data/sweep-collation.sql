-- Characters that the character set lacks become question marks.
SET sql_mode = '';
CREATE TABLE {collation} (id INT PRIMARY KEY, ascii_few VARCHAR(80) NOT NULL, ascii_many VARCHAR(80) NOT NULL, other_few VARCHAR(80) NOT NULL,
  other_many VARCHAR(80) NOT NULL) COLLATE {collation};
INSERT INTO {collation} SELECT id, ascii_few, ascii_many, other_few, other_many FROM sweep WHERE id <= {rows} DIV 2;

-- A column of each type. Text is ASCII or in several scripts, with 200 distinct values or one for each row.
SET cte_max_recursion_depth = {rows};
CREATE TABLE sweep (id INT PRIMARY KEY, small INT NOT NULL, n INT, big BIGINT NOT NULL, price DECIMAL(12,2) NOT NULL, ratio DOUBLE NOT NULL,
  day DATE NOT NULL, at DATETIME NOT NULL, moment DATETIME(6) NOT NULL, stamp TIMESTAMP NOT NULL, span TIME NOT NULL,
  ascii_few VARCHAR(80) NOT NULL, ascii_many VARCHAR(80) NOT NULL, other_few VARCHAR(80) NOT NULL, other_many VARCHAR(80) NOT NULL, body TEXT NOT NULL,
  digits VARCHAR(20) NOT NULL, written VARCHAR(30) NOT NULL, ip VARCHAR(45) NOT NULL, uuid CHAR(36) NOT NULL, bytes VARBINARY(16) NOT NULL,
  doc JSON NOT NULL, status ENUM('draft','sent','paid','void') NOT NULL, flags SET('web','store','app') NOT NULL, zone VARCHAR(30) NOT NULL);
INSERT INTO sweep WITH RECURSIVE r(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM r WHERE x < {rows})
SELECT x, 1 + h % 30, NULLIF(h % 1000000, h % 1000000 DIV 50 * 50), h * 1000003, h % 5000000 / 100, (1 + h % 99991) / 1e5,
  DATE '2020-01-01' + INTERVAL h % 2000 DAY, TIMESTAMP '2024-01-01 00:00:00' + INTERVAL x * 37 SECOND,
  TIMESTAMP '2021-01-01 00:00:00' + INTERVAL h * 20011 MICROSECOND, TIMESTAMP '2024-01-01 00:00:00' + INTERVAL h % 50000000 SECOND, SEC_TO_TIME(h % 86400),
  CONCAT(plain, h DIV 8 % 25), CONCAT(plain, h % 1000, '/', x), CONCAT(other, h DIV 8 % 25), CONCAT(other, h % 1000, '/', x),
  CONCAT(other, 'was sent on to the team, ', plain, 'is still open, see ticket ', x),
  h % 5000000 / 100, TIMESTAMP '2024-01-01 00:00:00' + INTERVAL h % 50000000 SECOND, INET_NTOA(h),
  BIN_TO_UUID(UNHEX(LEFT(SHA2(x, 256), 32))), UNHEX(LEFT(SHA2(x, 256), 32)),
  JSON_OBJECT('name', other, 'value', h % 1000, 'price', h % 9973 / 4e0, 'from', JSON_OBJECT('page', plain, 'visit', x), 'tags', JSON_ARRAY(x % 7, x % 11, 'new')),
  1 + h % 4, h % 8, ELT(1 + h % 3, '+02:00', '-08:00', 'SYSTEM')
FROM (SELECT x, CRC32(x) AS h,
  ELT(1 + CRC32(x) % 8, 'Pricing, plans ', 'Overview ', 'Getting started ', 'Catalog, shop ', 'Product list ', 'Release notes ', 'Resume ', 'Blog post ') AS plain,
  ELT(1 + CRC32(x) % 8, 'Preise, Pläne ', 'Übersicht ', 'Getting started ', 'Каталог, склад ', '商品一覧 ', 'Hà Nội ', 'Résumé ', 'Blog post ') AS other FROM r) seeds;
ANALYZE TABLE sweep;

-- Every type, with the values at which MySQL and DuckDB tend to part.
SET NAMES utf8mb4;
SET time_zone = '+00:00';
SET sql_mode = '';
CREATE TABLE numbers (
  id INT PRIMARY KEY, ti TINYINT, tu TINYINT UNSIGNED, si SMALLINT, i INT, iu INT UNSIGNED, bi BIGINT, bu BIGINT UNSIGNED,
  d2 DECIMAL(10,2), d6 DECIMAL(18,6), d0 DECIMAL(25,0), frac DECIMAL(3,3), wide DECIMAL(65,30), huge DECIMAL(50,0),
  f FLOAT, db DOUBLE, fixed DOUBLE(10,2), y YEAR, b BIT(12), z INT(5) ZEROFILL
);
INSERT INTO numbers VALUES
  (1, 1, 1, 1, 1, 1, 1, 1, 1.00, 1.000001, 1, 0.5, 1.5, 1, 1.5, 1.5, 1.5, 2024, 1, 1),
  (2, -128, 255, -32768, -2147483648, 4294967295, -9007199254740993, 18446744073709551615, -99999999.99, -999999999999.999999,
    -9999999999999999999999999, -0.999, -12345678901234567890123456789.000000000000000000000000000001,
    99999999999999999999999999999999999999999999999999, -3.4e38, -1e300, -99999999.99, 1901, 4095, 123456),
  (3, 127, 0, 32767, 2147483647, 0, 9007199254740993, 9223372036854775808, 0.05, 0.000032, 32, 0.001, 0.1, -7, 0.1, 0.1, 0.1, 2155, 0, 0),
  (4, 0, 7, 0, 0, 7, 0, 7, 0.00, 0, 0, 0, 0, 0, 0, 0, 0, 0, 65, 42),
  (5, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
  (6, -7, 3, -3, -7, 3, -7, 3, -2.50, 2.5, -3, 0.125, -2.5, 3, 1234567.9, 2.5e-7, 0.2, 1999, 256, 99999),
  (7, 3, 3, 32, 3, 32, 3, 32, 7.40, -0.333333, 7, 0.333, 1.5, 3, -2.5, 1e15, 0.3, 2000, 3, 7);
CREATE TABLE words (
  id INT PRIMARY KEY,
  plain VARCHAR(20), plain_general VARCHAR(20) COLLATE utf8mb4_general_ci, plain_bin VARCHAR(20) COLLATE utf8mb4_bin,
  word VARCHAR(20), general VARCHAR(20) COLLATE utf8mb4_general_ci, unicode VARCHAR(20) COLLATE utf8mb4_unicode_ci,
  exact VARCHAR(20) COLLATE utf8mb4_bin, latin VARCHAR(20) CHARACTER SET latin1, old VARCHAR(20) CHARACTER SET utf8mb3,
  bytes VARBINARY(40), fixed CHAR(10), body TEXT, size ENUM('small','Large','médium'), flags SET('z','a','M'), doc JSON
) DEFAULT CHARSET=utf8mb4;
INSERT INTO words (id, plain, word, size, flags, doc) VALUES
  (1, 'apple', 'apple', 'small', 'z', '1'), (2, 'Apple', 'Äpple', 'Large', 'a', '1.0'), (3, 'apple ', 'apple ', 'médium', 'z,a', '"1"'),
  (4, '', '', 'none', '', 'null'), (5, NULL, NULL, NULL, NULL, NULL), (6, 'a_b', 'Straße', 'small', 'M', 'true'),
  (7, 'a-b', 'strasse', 'Large', 'z,a,M', '-2.5'), (8, 'a%b', 'apple\t', 'small', 'a,M', '"apple"'), (9, 'A[b', 'Øl', 'médium', 'z', '"Apple"'),
  (10, '12abc', 'ol', 'small', 'a', '10'), (11, ' 1.5e1', '😀', 'Large', 'M', '9'), (12, 'a\\b', '😁', 'small', '', 'false'),
  (13, '-7', '山田', 'small', 'z', '-10'), (14, 'a b', 'ap\0ple', 'Large', 'z', '1e2'), (15, '~', 'Ærø', 'small', 'z', '0'), (16, ' ', ' ', 'small', 'z', '""');
UPDATE words SET plain_general = plain, plain_bin = plain, general = word, unicode = word, exact = word, latin = word, old = word,
  bytes = word, fixed = word, body = word;
CREATE TABLE moments (
  id INT PRIMARY KEY, d DATE, dt DATETIME, dt6 DATETIME(6), ts TIMESTAMP(3) NULL, t TIME, t6 TIME(6), written VARCHAR(30),
  required DATE NOT NULL, odd DATE
) DEFAULT CHARSET=utf8mb4;
INSERT INTO moments VALUES
  (1, '2024-02-29', '2024-02-29 12:34:56', '2024-02-29 12:34:56.789012', '2024-02-29 12:34:56.789', '12:34:56', '12:34:56.789012', '2024-02-29', '2024-02-29', '2024-02-29'),
  (2, '1000-01-01', '1000-01-01 00:00:00', '1969-12-31 23:59:59.999999', '1970-01-01 00:00:01', '-838:59:59', '-00:00:00.5', '2024-2-9 1:2:3', '0000-00-00', '2024-00-00'),
  (3, '9999-12-31', '9999-12-31 23:59:59', '9999-12-31 23:59:59.999999', '2038-01-19 03:14:07', '838:59:59', '100:00:00.000001', '20231231', '2023-12-31', '0000-00-00'),
  (4, '2023-12-31', '2023-12-31 00:00:00', '2023-12-31 00:00:00', '2023-12-31 00:00:00', '00:00:00', '00:00:00', '2023-12-31 00:00:00.000', '2021-01-03', '2023-12-00'),
  (5, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2000-01-01', NULL),
  (6, '2021-01-03', '2021-01-03 23:59:59', '2021-01-03 23:59:59.5', '2021-10-31 00:30:00', '24:00:00', '23:59:59.999999', '21/01/03', '2024-02-29', '2021-01-03'),
  (7, '2024-02-29', '2020-12-31 09:05:00', '2000-01-01 00:00:00.000001', '2021-10-31 01:30:00', '-01:02:03', '09:05:00', '2024-02-29T12:34:56', '2020-12-31', '2024-02-29');
CREATE TABLE zeros (id INT PRIMARY KEY, d DATE, dt DATETIME(2), ts TIMESTAMP NULL, secret INT /*!80023 INVISIBLE */);
INSERT INTO zeros (id, d, dt, ts, secret) VALUES (1, 0, 0, 0, 5), (2, '2024-01-01', '2024-01-01', '2024-01-01', 6), (3, NULL, NULL, NULL, NULL);
CREATE TABLE signs (id INT PRIMARY KEY, sign VARCHAR(3)) DEFAULT CHARSET=utf8mb4;
INSERT INTO signs SELECT n, CONCAT(CHAR(32 + n % 95), IF(n < 95, '', CHAR(126 - n % 95)))
  FROM (SELECT a.id * 16 + b.id - 17 AS n FROM words a, words b) t WHERE n < 190;

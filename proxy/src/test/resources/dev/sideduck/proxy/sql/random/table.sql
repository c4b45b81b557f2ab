-- One small table with a column of each kind, for generated queries.
SET NAMES utf8mb4;
SET time_zone = '+00:00';
SET sql_mode = '';
CREATE TABLE t (
  id INT PRIMARY KEY, ti TINYINT, i INT, u INT UNSIGNED, big BIGINT, price DECIMAL(10,2), rate DECIMAL(9,6), f FLOAT, db DOUBLE,
  plain VARCHAR(20), word VARCHAR(20), general VARCHAR(20) COLLATE utf8mb4_general_ci, exact VARCHAR(20) COLLATE utf8mb4_bin,
  latin VARCHAR(20) CHARACTER SET latin1, digits VARCHAR(12), bytes VARBINARY(40), size ENUM('small','Large','médium'), flags SET('z','a','M'),
  d DATE, due DATE, dt DATETIME, dt6 DATETIME(6), ts TIMESTAMP(3) NULL, tm TIME, tm3 TIME(3), written VARCHAR(30), doc JSON,
  loud VARCHAR(20), quiet VARCHAR(20) COLLATE utf8mb4_general_ci
) DEFAULT CHARSET=utf8mb4;
INSERT INTO t (id, ti, i, u, big, price, rate, f, db, plain, word, digits, size, flags, d, due, dt, dt6, ts, tm, tm3, written, doc) VALUES
  (1, 1, 1, 1, 1, 1.00, 0.5, 1.5, 1.5, 'apple', 'apple', '1', 'small', 'z', '2024-02-29', '2024-03-31', '2024-02-29 12:34:56',
    '2024-02-29 12:34:56.789012', '2024-02-29 12:34:56.789', '12:34:56', '12:34:56.789', '2024-02-29', '{"a": 1, "b": "apple", "c": [1, 2, "x"]}'),
  (2, -128, -1000003, 4000000000, -90071992547, -12345.67, -0.333333, -0.1, -1e10, 'Apple', 'Äpple', '-7', 'Large', 'a', '1969-12-31', '0000-00-00',
    '1970-01-01 00:00:00', '1969-12-31 23:59:59.999999', '1970-01-01 00:00:01', '-100:00:01', '-00:00:00.5', '2024-2-9 1:2:3', '{"a": 2.5, "b": "Äpple", "c": []}'),
  (3, 127, 65536, 0, 4294967296, 0.05, 0.000032, 0.1, 0.1, 'apple ', 'apple ', '2.50', 'médium', 'z,a', '2100-01-31', '2023-12-31', '2038-01-19 03:14:08',
    '2099-12-31 23:59:59.5', '2038-01-19 03:14:07', '300:59:59', '100:00:00.001', '20231231', '{"a": null, "b": "", "c": {"a": true}}'),
  (4, 0, 0, 7, 0, 0, 0, 0, 0, '', '', '0', 'small', '', '2023-12-31', '2021-01-03', '2023-12-31 00:00:00', '2023-12-31 00:00:00', '2023-12-31 00:00:00',
    '00:00:00', '00:00:00', '2023-12-31 00:00:00.000', '{}'),
  (6, -7, -7, 3, -7, -2.50, 2.5, 12345.678, 2.5e-7, 'a_b,c', 'Øl,ol', '12abc', 'Large', 'M', '2021-01-03', '2024-02-29', '2021-01-03 23:59:59',
    '2021-01-03 23:59:59.5', '2021-10-31 00:30:00', '24:00:00', '23:59:59.999', '21/01/03', '[1, "apple", {"a": -7}]'),
  (7, 3, 3, 32, 3, 7.40, 99.999999, -2.5, 2.5, 'A-B c', '山田 😀', ' 1.5e1', 'small', 'z,a,M', '2024-02-29', '2020-12-31', '2020-12-31 09:05:00',
    '2000-01-01 00:00:00.000001', '2021-10-31 01:30:00.5', '-01:02:03', '09:05:00', '2024-02-29T12:34:56', '{"a": "1", "b": "a\\"b", "c": [3]}'),
  (8, 3, 12, 3, 1000, 999.95, 1, 3, 1e15, ' 10%', 'ÉCOLE', '', 'médium', 'a,M', '2025-01-01', '2025-01-01', '2024-12-30 18:00:00',
    '2024-01-31 06:00:00.25', '2024-12-30 18:00:00', '18:00:00', '00:00:01.5', '2024-12-30 18:00:00', '{"a": 12, "b": "APPLE", "c": false}');
INSERT INTO t (id) VALUES (5);
UPDATE t SET general = word, exact = word, latin = word, bytes = word, loud = UPPER(plain), quiet = LOWER(plain);
CREATE FUNCTION rounded(n DECIMAL(30,3)) RETURNS DECIMAL(30,1) DETERMINISTIC RETURN n / 2;

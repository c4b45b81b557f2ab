SELECT 1 = 1.0, '1' = 1, 'a' = 0, '1.0' = '1', NULL = NULL, NULL <=> NULL, 1 <=> NULL, 0x41 = 'A', 0x41 = 65, 2 = 2 IN (1), 1 BETWEEN 0 AND 2 = 1, 1 < 2 < 3
SELECT 1 IN (1, NULL), 2 IN (1, NULL), 2 NOT IN (1, NULL), NULL IN (1, 2), 'a' IN ('A', 1), 0 IN ('a', 'b'), 1 IN (1.0, '2', 3e0)
SELECT NULL AND 0, NULL OR 1, NULL XOR 1, 'a' OR 0, 0.1 AND '1x', NULL IS TRUE, NULL IS NOT FALSE, 2 IS TRUE, NULL IS UNKNOWN, 1 || 0, 1 && 0
SELECT id, i = bi, bu > bi, bu = 18446744073709551615, bi = 9007199254740993, bi = '9007199254740992',  i >= '7.4', d2 = '7.4', d2 = 7.4e0, f = 0.1, db = 0.1, f = db FROM numbers
SELECT id, fixed = 0.1, fixed + 0.1 = 0.3, fixed < 0.3, d2 < d6, d0 > d2, wide = 1.5, wide > d2, wide < huge, huge IN (3, 1), wide BETWEEN 0 AND 1, y = 2024, y > 1999, b = 65, z = 42 FROM numbers
SELECT id, i BETWEEN -7 AND '3', d2 BETWEEN ti AND 7.4, i NOT BETWEEN NULL AND 1, ti IN (1, 3, -7.0), tu IN (-1, 255), NOT d2, NOT wide, db IS TRUE FROM numbers
SELECT id, d = '2024-02-29', d = '2024-02-29 00:00:00', d >= '2024-02-29 00:00:01', d < dt, dt = d, dt6 > '2024-02-29 12:34:56.7', d = 20240229, dt > 20240101, d = '24-2-29', dt <= written FROM moments
SELECT id, ts > '2024-01-01', ts = dt, ts BETWEEN '2021-10-31' AND '2021-10-31 01:00:00', d IN ('2024-02-29', '2021-01-03'), dt IN (d, '2020-12-31 09:05'), t > '12:00', t = '24:00:00', t < t6, t BETWEEN '-2:00' AND '1:00' FROM moments
SELECT id, odd > '2023-06-01', odd = d, odd IS NULL, required IS NULL FROM moments
SELECT id FROM moments WHERE required IS NULL OR id = 1
SELECT id FROM moments WHERE required IS NOT NULL
SELECT id FROM moments ORDER BY odd, id
SELECT id, d < '2000-01-01', dt = d, ts < '2000-01-01', ts = dt, d IS NULL FROM zeros
SELECT id, size = 'LARGE', size = 2, size > 'm', size > 1, size IN ('small', 'medium'), flags = 'z,a', flags = 3, flags & 2, plain = 12, plain > 0 FROM words
8.0+: SELECT id, doc = 1, doc = '1', doc = 'apple', doc > 2, doc = TRUE, doc < 'b', doc <> 1.0, doc <=> NULL, doc >= -2.5 FROM words
8.0+: SELECT id FROM words ORDER BY doc, id
8.0+: SELECT COUNT(DISTINCT doc), MIN(doc), MAX(doc) FROM words
SELECT (1, 2) = (1, 2), (1, NULL) = (1, 2), (1, NULL) = (2, 2), (1, 2) <> (1, NULL), (1, 2) < (1, 3), (NULL, 1) < (1, 2), (1, NULL) < (2, 0), ('a', 1) <=> ('A', 1), (1, 2) IN ((3, 4), (1, NULL))
SELECT id FROM orders WHERE (ordered_at, id) > ('2024-02-29 12:00:00', 21) AND (customer_id, status) IN ((1, 'PAID'), (7, 'new'))
error: SELECT (1, 2) = (1, 2, 3)
error: SELECT (1, 2)
refused: SELECT id FROM moments WHERE t = d
refused: SELECT id FROM moments WHERE d IN (written, NULL)
refused: SELECT id FROM moments WHERE odd < dt6
SELECT id FROM moments WHERE required IS NULL AND id > 0
SET time_zone = '+05:30'
SELECT id, ts, ts + 0, ts > '2021-10-31 06:30:00', ts = dt, ts < d, COALESCE(ts, dt), IFNULL(ts, ts) FROM moments
SELECT id, ts, ts + 0, ts < '2000-01-01' FROM zeros
SET time_zone = '+00:00', sql_mode = ''
SELECT id, d = '0000-00-00', dt > '0000-00-00 00:00:00', ts = '0000-00-00 00:00:00', d = 0 FROM zeros
SET sql_mode = DEFAULT
8.0+: SELECT id, bi = 9007199254740992e0 FROM numbers

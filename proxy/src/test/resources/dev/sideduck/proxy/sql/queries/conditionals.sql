SELECT id, IF(i, ti, si), IF(i > 0, iu, -1), IF(i > 0, bu, -1), IF(i > 0, bu, 0), IF(i > 0, i, d2), IF(i > 0, d2, d6), IF(i > 0, db, i), IF(i > 0, f, f), IF(i > 0, f, ti), IF(i > 0, fixed, 1), IF(NULL, 1, NULL) FROM numbers
SELECT id, IFNULL(i, 0), IFNULL(d2, 0), IFNULL(d2, 'none'), IFNULL(db, 'none'), IFNULL(f, 'none'), IFNULL(fixed, ''), IFNULL(frac, ''), IFNULL(z, ''), IFNULL(y, ''), IFNULL(wide, 0), IFNULL(wide, ''), COALESCE(NULL, NULL), COALESCE(NULL, i, d2) FROM numbers
SELECT id, CASE WHEN i > 1 THEN d2 WHEN i < 0 THEN 0 END, CASE i WHEN 1 THEN 'one' WHEN '3' THEN 'three' ELSE i END, CASE WHEN i > 1 THEN d2 / 3 ELSE 1 END, CASE WHEN i THEN i > 1 ELSE FALSE END FROM numbers
SELECT id, CASE word WHEN 'APPLE' THEN 1 WHEN 'strasse' THEN 2 ELSE 0 END, CASE (SELECT MAX(plain) FROM words) WHEN plain THEN (SELECT 1) ELSE 0 END, NULLIF(word, 'APPLE'), NULLIF(size, 1), COALESCE(size, 'none'), COALESCE(bytes, word), COALESCE(latin, word) FROM words
SELECT id, COALESCE(d, dt), COALESCE(dt, dt6), COALESCE(ts, dt), COALESCE(t, t6), COALESCE(d, 'never'), COALESCE(dt6, ''), COALESCE(ts, 0), COALESCE(t, '-'), COALESCE(t6, '-'), IFNULL(odd, odd), IFNULL(odd, ''), NULLIF(d, '2024-02-29') FROM moments
SELECT id, IFNULL(d, ''), IFNULL(dt, ''), IFNULL(ts, ''), IFNULL(d, dt) FROM zeros
SELECT id, GREATEST(i, ti, 2), LEAST(i, d2), GREATEST(d2, d6), LEAST(db, 1), GREATEST(iu, tu),  NULLIF(i, 3), NULLIF(d2, 7.4), INTERVAL(i, 0, 2, 100) FROM numbers
SELECT id, GREATEST(word, 'b'), LEAST(word, plain, 'B'), GREATEST(word, 'APPLE'), LEAST(word, 'APPLE'), GREATEST(bytes, 'b') FROM words
SELECT id, GREATEST(d, dt), LEAST(dt, dt6), GREATEST(t, t6), GREATEST(d, required) FROM moments
SELECT id, GREATEST(d, '2024-01-01'), LEAST(dt, '2024-01-01 00:00:00') FROM moments
SELECT id, CASE WHEN id > 3 THEN total ELSE 0 END AS paid, IFNULL(IF(id > 3, total, 0), 1), IF(id > 5, 0.5, IF(id > 3, total, 0)) FROM orders ORDER BY paid, id
SELECT DISTINCT IF(id > 3, total, 0) FROM orders
SELECT * FROM (SELECT IF(id > 3, total, 0) FROM orders) t
SELECT * FROM (SELECT IF(id > 3, total, 0) FROM orders LIMIT 50) t
SELECT IF(id > 3, total, 0) AS paid, IF(COUNT(*) > 1, SUM(total), 0), MAX(IF(id > 9, total, 0)), SUM(IF(id > 9, total, 0)) FROM orders GROUP BY paid
8.0+: SELECT IF(id > 3, total, 0), IF(ROW_NUMBER() OVER (ORDER BY id) > 2, total, 0) FROM orders
SELECT IF(id > 3, total, 0) FROM orders UNION ALL SELECT 1
SELECT id, (SELECT IF(o.id > 3, o.total, 0)) FROM orders o
8.0+: SELECT id, LEAST(i, NULL), GREATEST(NULL, NULL) FROM numbers
8.0+: SELECT id, IF(id % 2, 1, f), COALESCE(bi, f), GREATEST(0, f), NULLIF(z, 1), MAX(z) OVER (ORDER BY id), LAG(y) OVER (ORDER BY id) FROM numbers
refused: SELECT CASE written WHEN dt6 THEN 1 END FROM moments
refused: SELECT f FROM numbers UNION ALL SELECT 'none'

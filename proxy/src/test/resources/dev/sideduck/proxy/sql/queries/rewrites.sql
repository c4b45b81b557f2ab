-- QueryFilesTest also runs these as if the tables were large.
-- Groups are made by bytes, and then merged by their collation keys.
SELECT word, COUNT(*), MIN(id), MAX(id), SUM(id), AVG(id), BIT_OR(id), COUNT(plain) FROM words GROUP BY word
SELECT general, plain, COUNT(*) FROM words GROUP BY general, plain HAVING COUNT(*) < 9 ORDER BY 3, 1, 2
SELECT COUNT(*) FROM (SELECT DISTINCT unicode FROM words) t
SELECT DISTINCT city FROM customers ORDER BY city
SELECT COUNT(*), SUM(o.total * 3), SUM(o.id * 0.25e0), SUM(-o.id * 1e20), AVG(o.id / 1048576e0) FROM orders o JOIN customers c ON c.id = o.customer_id GROUP BY c.city
SELECT IFNULL(w.word, 'none') AS k, COUNT(*) FROM orders o LEFT JOIN words w ON w.id = o.id WHERE o.total > -1 GROUP BY k
SELECT UPPER(coupon), status, COUNT(*), SUM(total) FROM orders GROUP BY coupon, status WITH ROLLUP
SELECT coupon, COUNT(*) FROM orders WHERE id < 0 GROUP BY coupon WITH ROLLUP
SELECT UPPER(coupon), COUNT(DISTINCT customer_id), GROUP_CONCAT(id ORDER BY id), UPPER(MAX(status)) FROM orders GROUP BY coupon
SELECT c.id, c.first_name, c.email, COUNT(*) FROM orders o JOIN customers c ON c.id = o.customer_id GROUP BY c.id, c.first_name
-- Expressions are computed once for each value, day or hour.
SELECT UPPER(LEFT(word, 2)) AS k, 1 AS one, COUNT(*) FROM words GROUP BY k, one
SELECT CONCAT(status, '/', coupon) AS k, COUNT(*), MAX(total) FROM orders GROUP BY k
SELECT DATE_FORMAT(dt, '%Y-%m') AS m, YEAR(dt6) AS y, COUNT(*) FROM moments GROUP BY m, y
SELECT DATE_FORMAT(dt6, '%d %H:00') AS h, DATE_FORMAT(dt6, '%i') AS i, COUNT(*) FROM moments GROUP BY h, i
SELECT CONCAT(YEAR(dt), '-', QUARTER(dt), DATE_FORMAT(ts, '%e')) AS k, COUNT(*) FROM zeros GROUP BY k
SET time_zone = '+05:30'
SELECT DATE_FORMAT(ts, '%Y-%m-%d %H') AS h, DAYNAME(ts) AS n, SUM(id) FROM moments GROUP BY h, n
SELECT DATE_FORMAT(CONVERT_TZ(ts, '+00:00', '+09:00'), '%x-%v') AS w, COUNT(*) FROM moments GROUP BY w
-- The highest keys are looked for above a bound, which may leave too few rows.
SELECT * FROM orders ORDER BY id DESC LIMIT 1
SELECT id, CONCAT(coupon, '!'), total / 3, IF(id > 37, total, 0), NULL, 7, (SELECT MAX(name) FROM categories) FROM orders ORDER BY id DESC LIMIT 2, 3
SELECT id FROM orders WHERE status = 'paid' AND total > 100 ORDER BY id DESC LIMIT 1
SELECT id, customer_id FROM orders ORDER BY customer_id DESC, id LIMIT 2
SELECT id FROM moments ORDER BY required DESC, id LIMIT 1
SELECT MAX(id), MAX(id) + 1 FROM orders WHERE total < 100
SELECT MAX(id) FROM customers
SELECT MAX(id), COUNT(*) FROM orders
SELECT MAX(id) FROM orders WHERE total < -1

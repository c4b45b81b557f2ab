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
SELECT status, COUNT(DISTINCT customer_id), COUNT(DISTINCT id), COUNT(*) FROM orders GROUP BY status
SELECT UPPER(coupon) AS c, COUNT(DISTINCT customer_id) AS n FROM orders GROUP BY c WITH ROLLUP
SELECT COUNT(DISTINCT i), COUNT(DISTINCT ti), COUNT(DISTINCT tu), COUNT(DISTINCT bi), COUNT(DISTINCT bu) FROM numbers
SELECT COUNT(DISTINCT ti), COUNT(DISTINCT word), SUM(word = 'apple') FROM numbers JOIN words USING (id) WHERE id < 0
-- MySQL sorts these rows to group them, and its plan decides which spelling of a city comes first.
SELECT MIN(c.id), COUNT(DISTINCT o.customer_id), COUNT(DISTINCT o.coupon), SUM(o.total) FROM customers c LEFT JOIN orders o ON o.customer_id = c.id GROUP BY c.city ORDER BY 2, 4
SELECT country, SUM(city = 'munchen'), AVG(first_name REGEXP '^[a-j]'), COUNT(NULLIF(city, 'PARIS')), MIN(email), MAX(LOWER(city)), SUM(IF(city LIKE '%o%', 1.5, id)), SUM(id) FROM customers GROUP BY country
SELECT DATE(ordered_at) AS d, COUNT(DISTINCT customer_id), SUM(MONTHNAME(shipped_at) = 'March'), MAX(DATE_FORMAT(due_date, '%W')) FROM orders GROUP BY d
SELECT coupon, COUNT(*) AS n FROM orders GROUP BY coupon ORDER BY n DESC, coupon LIMIT 2
SELECT email, MAX(o.discount) AS d FROM customers c LEFT JOIN orders o ON o.customer_id = c.id GROUP BY email ORDER BY d, email DESC LIMIT 3, 4
SELECT email, AVG(o.discount) AS d FROM customers c LEFT JOIN orders o ON o.customer_id = c.id GROUP BY email ORDER BY d DESC, email LIMIT 100
SELECT DISTINCT is_active, email FROM customers ORDER BY 1, 2 LIMIT 5
SELECT id FROM orders WHERE id < 30 ORDER BY id DESC LIMIT 3
SELECT id FROM customers WHERE id BETWEEN -5 AND '2' ORDER BY id DESC LIMIT 3
SELECT MAX(ordered_at) FROM orders WHERE ordered_at <= '2024-03-01'
SELECT id, word FROM words ORDER BY word, id LIMIT 2, 5
SELECT id, general FROM words WHERE id > 1 ORDER BY general DESC, id LIMIT 4
SELECT id, CONCAT(last_name, ' ', first_name) AS name FROM customers ORDER BY name DESC, id LIMIT 100
SELECT id FROM customers ORDER BY email LIMIT 3
SELECT id FROM words WHERE word = 'apple' AND id > 1
SELECT COUNT(*) FROM customers WHERE (city LIKE '%u%' OR NOT city > 'm') AND first_name <> 'jose' AND IFNULL(last_name, 'é') <> 'garcia'
SELECT o.id FROM orders o LEFT JOIN customers c ON c.id = o.customer_id AND c.is_active WHERE c.first_name = 'JOSÉ' OR c.first_name IS NULL
SELECT id FROM customers c WHERE EXISTS (SELECT 1 FROM customers d WHERE d.referrer_id = c.id AND d.city NOT IN ('münchen', 'paris'))
SELECT FROM_UNIXTIME(FLOOR(UNIX_TIMESTAMP(updated_at) / 604800) * 604800) AS w, FROM_UNIXTIME(UNIX_TIMESTAMP(ordered_at) DIV 86400 * 86400, '%a') AS d, SUM(total) FROM orders GROUP BY w, d
SELECT id FROM words ORDER BY unicode DESC, id LIMIT 2
SELECT id FROM words WHERE latin IS NOT NULL ORDER BY latin, id LIMIT 3
SELECT id FROM signs ORDER BY sign DESC, id LIMIT 60, 9
SELECT x, COUNT(*) FROM (SELECT CONCAT(word, '') AS x FROM words) w GROUP BY x

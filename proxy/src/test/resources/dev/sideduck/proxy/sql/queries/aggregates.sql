SELECT COUNT(*), COUNT(i), COUNT(NULL), COUNT(DISTINCT tu), SUM(ti), SUM(bu), SUM(d2), SUM(d0), SUM(DISTINCT tu), SUM(i > 0), SUM(wide), SUM(huge), SUM(fixed), SUM(f), SUM(NULL), SUM(b), SUM(y) FROM numbers
SELECT AVG(ti), AVG(bu), AVG(d2), AVG(d6), AVG(frac), AVG(DISTINCT tu), AVG(fixed), AVG(db), AVG(i > 0), AVG(d2 / 3), SUM(d2 / 3), AVG(d2) * 1000, AVG(NULL) FROM numbers
8.0+: SELECT AVG(wide), AVG(huge) FROM numbers
SELECT MIN(ti), MAX(bu), MIN(d2), MAX(wide), MIN(huge), MAX(f), MIN(db), MAX(y), MAX(i > 0), MIN(d2 / 3), MAX(z), BIT_AND(ti), BIT_OR(i), BIT_XOR(bu), MAX(NULL) FROM numbers
SELECT STD(ti), STDDEV_SAMP(tu), VARIANCE(frac), VAR_SAMP(si) FROM numbers WHERE id IN (1, 7)
SELECT COUNT(*), SUM(i), AVG(d2), MIN(i), BIT_AND(i), BIT_OR(i), STD(i), GROUP_CONCAT(i) FROM numbers WHERE id < 0
SELECT MIN(d), MAX(dt6), MIN(ts), MIN(t), MAX(t6), MIN(odd), MAX(odd), SUM(t), COUNT(DISTINCT d) FROM moments
SELECT MIN(d), MIN(dt), MIN(ts), MAX(ts) FROM zeros
SELECT SUM(plain), AVG(size), SUM(flags) FROM words
SELECT GROUP_CONCAT(word ORDER BY id), GROUP_CONCAT(DISTINCT plain), GROUP_CONCAT(DISTINCT size ORDER BY size DESC SEPARATOR ' | '), GROUP_CONCAT(id, ':', latin ORDER BY 1 DESC SEPARATOR '') FROM words
SELECT customer_id, GROUP_CONCAT(total ORDER BY total, id), GROUP_CONCAT(DISTINCT status ORDER BY status), AVG(total), SUM(total) / COUNT(*) FROM orders GROUP BY customer_id
SELECT status, COUNT(*) AS n FROM orders GROUP BY 1 HAVING n > 5 ORDER BY n DESC, status
SELECT total > 500 AS big, COUNT(*) FROM orders GROUP BY big
SELECT (id % 3) + 1, COUNT(*) FROM orders GROUP BY (id % 3) + 1 ORDER BY (id % 3) + 1 DESC
SELECT id % 2 AS id, COUNT(*) FROM orders GROUP BY id HAVING id < 3
SELECT customer_id FROM orders GROUP BY customer_id HAVING SUM(total) > 2000 ORDER BY MAX(ordered_at) DESC
SELECT customer_id, SUM(total) AS total FROM orders GROUP BY customer_id HAVING total > 2000 AND SUM(total) < 5000 ORDER BY total
SELECT c.id, c.email, COUNT(o.id) FROM customers c LEFT JOIN orders o ON o.customer_id = c.id GROUP BY c.id
SELECT c.*, COUNT(*) FROM customers c JOIN orders o ON o.customer_id = c.id GROUP BY o.customer_id
SELECT email, city FROM customers GROUP BY email
SELECT c.id, t.s FROM customers c JOIN (SELECT customer_id, SUM(total) s FROM orders GROUP BY customer_id) t ON t.customer_id = c.id GROUP BY c.id
SELECT status, COUNT(*) FROM orders WHERE status = 'paid'
8.0+: SELECT customer_id, ANY_VALUE(customer_id + 1), COUNT(*) FROM orders GROUP BY customer_id
SELECT customer_id, (SELECT email FROM customers c WHERE c.id = customer_id) FROM orders GROUP BY customer_id
SELECT 1 FROM orders HAVING COUNT(*) > 1
SELECT 'all' AS k, COUNT(*) FROM orders GROUP BY k
SELECT NULL AS k, COUNT(*) FROM orders GROUP BY k
SELECT ts, f, COUNT(*) FROM moments JOIN numbers USING (id) GROUP BY ts, f
SELECT wide, COUNT(*) FROM numbers GROUP BY wide ORDER BY wide
SELECT country, is_active, COUNT(*) FROM customers WHERE country NOT IN ('br', 'de', 'us') GROUP BY country, is_active WITH ROLLUP
SELECT status, SUM(total), AVG(total) FROM orders GROUP BY status WITH ROLLUP
SELECT COALESCE(coupon, 'none') AS c, COUNT(*) FROM orders WHERE id > 32 GROUP BY c WITH ROLLUP HAVING COUNT(*) > 1
8.0+: SELECT customer_id, status, GROUPING(customer_id, status), COUNT(*) FROM orders GROUP BY customer_id, status WITH ROLLUP HAVING GROUPING(status) = 1
SELECT id, COUNT(*) FROM orders WHERE id < 0 GROUP BY id WITH ROLLUP
8.0+: error: SELECT status, total FROM orders GROUP BY status
8.0+: error: SELECT status, COUNT(*) FROM orders
error: SELECT id FROM orders WHERE COUNT(*) > 1
error: SELECT SUM(COUNT(*)) FROM orders
error: SELECT id FROM orders HAVING total > 1
SELECT (SELECT MAX(o.id) FROM countries LIMIT 1) FROM orders o
SET group_concat_max_len = 9
SELECT GROUP_CONCAT(word ORDER BY id DESC), GROUP_CONCAT(latin ORDER BY id), GROUP_CONCAT(word ORDER BY id) FROM words WHERE id IN (2, 9, 11, 12, 13)
SET group_concat_max_len = DEFAULT, sql_mode = ''
SELECT customer_id, id, total FROM orders WHERE id IN (1, 2, 3) GROUP BY customer_id
SET sql_mode = DEFAULT
SELECT status, status, COUNT(*) FROM orders GROUP BY status, status
SELECT (SELECT email FROM customers c WHERE c.id = customer_id) AS e, COUNT(*) FROM orders GROUP BY e WITH ROLLUP
SELECT c.id, (SELECT SUM(o.total * c.id) FROM orders o WHERE o.customer_id = c.id GROUP BY o.customer_id) FROM customers c
SELECT GROUP_CONCAT(IF(id > 2, total, 0) ORDER BY id) FROM orders WHERE id < 5
-- The products of some rows need more than 64 bits.
SELECT SUM(d2 * d2 * i), AVG(d2 * bi), SUM(d2 * bu + 1), SUM(-d2 * d0), SUM(bi / d2), AVG(i / ti) FROM numbers
SELECT id > 2 AS later, SUM(d2 * d2 * i), AVG(d2 * bi), SUM(bi / d2), AVG(i / ti) FROM numbers GROUP BY later
SELECT id, SUM(d2 * d2 * i), AVG(d2 * bi) FROM numbers GROUP BY id
SELECT COUNT(*) FROM orders ORDER BY total DESC LIMIT 1
8.0+: SELECT z, b, size, COUNT(*) FROM numbers JOIN words USING (id) GROUP BY z, b, size WITH ROLLUP
8.0+: SELECT size, COUNT(*) FROM words GROUP BY size WITH ROLLUP ORDER BY size, COUNT(*)
SELECT MAX(size) AS m FROM words GROUP BY id ORDER BY m, id
SELECT o.customer_id FROM orders o GROUP BY o.customer_id HAVING EXISTS (SELECT 1 FROM products p WHERE p.price > MAX(o.total) / 4)
SELECT customer_id AS c, COUNT(*) FROM orders GROUP BY customer_id HAVING orders.customer_id > 3 ORDER BY c + COUNT(*), c
SELECT COUNT(1), COUNT(DISTINCT 1), SUM(1), AVG(1), MAX('a'), SUM(DISTINCT 2.5), GROUP_CONCAT('x') FROM orders
8.0+: SELECT DISTINCT z, y, b, f, fixed, db * 0 FROM numbers
refused: SELECT odd, COUNT(*) FROM moments GROUP BY odd
SELECT c.id, COUNT(*) FROM customers c JOIN orders o ON o.customer_id = c.id GROUP BY c.id HAVING id > 2

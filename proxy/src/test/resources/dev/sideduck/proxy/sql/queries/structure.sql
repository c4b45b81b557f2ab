SELECT customers.ID, customers.Email, (first_name), +zip, (1), 1 +  /* sum */ 2, 'x' 'y', NULL AS `a b`, 1 'quoted', 2 AS "double", null, -(1), DATE '2024-02-29', TIME '1:2:3', TIMESTAMP '2024-02-29 01:02:03.40', {d '2024-01-01'} FROM customers
SELECT /*+ MAX_EXECUTION_TIME(1000) */ SQL_NO_CACHE STRAIGHT_JOIN id /*!50000 , total */ /*!999999 , nothing */ FROM orders USE INDEX (idx_customer) IGNORE KEY FOR ORDER BY (PRIMARY) WHERE id < 3 # comment
SELECT 'a\0b\n\Z\%\_\q''', "a""b" AS x, 'x''; DROP TABLE t; --' AS `"; --` FROM DUAL WHERE 1
SELECT A, t.B FROM (SELECT 1 AS a, 2 AS b) t
SELECT * FROM categories a JOIN categories b USING (id, name)
SELECT * FROM categories NATURAL LEFT JOIN products
SELECT * FROM zeros RIGHT JOIN categories USING (id)
SELECT id, a.id, b.id, b.* FROM categories a LEFT JOIN zeros b USING (id) JOIN numbers USING (id)
SELECT a.id, b.id, c.id FROM categories a LEFT JOIN categories b JOIN categories c ON c.parent_id = b.id ON b.parent_id = a.id
SELECT a.id, b.id, c.id FROM zeros a JOIN zeros b RIGHT JOIN categories c ON c.id = a.id + b.id
SELECT a.id, b.id, c.id FROM zeros a, zeros b RIGHT JOIN categories c ON c.id = b.id
SELECT a.id, b.id, c.id FROM zeros a LEFT JOIN (zeros b, zeros c) ON a.id = b.id + c.id
SELECT a.id, t.one FROM zeros a LEFT JOIN (SELECT 1 AS one, id FROM zeros WHERE id = 2) t ON t.id = a.id
SELECT c.id, o.id FROM customers c LEFT JOIN orders o ON o.customer_id = c.id AND o.total = (SELECT MAX(total) FROM orders WHERE customer_id = c.id)
8.0+: SELECT c.id, t.total FROM customers c LEFT JOIN LATERAL (SELECT total FROM orders WHERE customer_id = c.id ORDER BY total DESC LIMIT 2) t ON TRUE
8.0+: SELECT c.id, n FROM customers c, LATERAL (SELECT COUNT(*) FROM orders WHERE customer_id = c.id) t (n)
SELECT id FROM customers WHERE city IN (SELECT city FROM customers WHERE id < 5) AND id NOT IN (SELECT referrer_id FROM customers WHERE referrer_id > 2)
SELECT id, id NOT IN (SELECT referrer_id FROM customers), zip IN (SELECT id FROM orders), id > ALL (SELECT parent_id FROM categories WHERE id > 1), city >= ANY (SELECT name FROM countries), NULL IN (SELECT 1 FROM zeros WHERE 0) FROM customers
SELECT id FROM orders WHERE (customer_id, total) IN (SELECT customer_id, MAX(total) FROM orders GROUP BY customer_id)
SELECT id, (country, is_active) NOT IN (SELECT country, is_active FROM customers WHERE id > 9) FROM customers
SELECT id FROM orders o WHERE (customer_id, total) IN (SELECT customer_id, total FROM orders p WHERE p.id < o.id)
SELECT id FROM orders WHERE (customer_id, total) = (SELECT customer_id, total FROM orders WHERE id = 3)
SELECT id, EXISTS (SELECT * FROM orders WHERE customer_id = c.id), (SELECT COUNT(*) FROM orders WHERE customer_id = c.id AND EXISTS (SELECT 1 FROM order_items WHERE order_id = orders.id AND qty > c.id)), (SELECT ts FROM moments m WHERE m.id = c.id) FROM customers c
SELECT id AS x, (SELECT x + 1) FROM zeros
error: SELECT (SELECT id FROM orders)
SELECT ((SELECT 1) + 1), ((SELECT 1) UNION (SELECT 1)), 1 IN ((SELECT 1), 2), 2 IN ((SELECT id FROM zeros))
SELECT word FROM words UNION SELECT plain FROM words ORDER BY 1
SELECT id, i FROM numbers UNION ALL SELECT 'x', d2 FROM numbers UNION ALL SELECT NULL, NULL
SELECT d FROM moments UNION SELECT dt6 FROM moments ORDER BY d DESC LIMIT 3 OFFSET 1
SELECT size FROM words UNION SELECT size FROM words ORDER BY size
SELECT 1 UNION SELECT 1 UNION ALL SELECT 1
SELECT 1 AS a UNION ALL SELECT 1 UNION SELECT 2 ORDER BY -a
SELECT NULL UNION SELECT NULL
error: SELECT 1, 2 UNION SELECT 1
8.0+: SELECT 1 UNION SELECT 2 INTERSECT SELECT 3
8.0+: SELECT word FROM words WHERE id <> 7 EXCEPT SELECT plain FROM words
8.0+: SELECT customer_id FROM orders INTERSECT ALL SELECT product_id FROM order_items WHERE qty = 1
8.0+: SELECT discount FROM orders EXCEPT ALL SELECT discount FROM orders WHERE id < 20
8.0+: (SELECT id FROM orders ORDER BY total DESC, id LIMIT 5) ORDER BY id LIMIT 3
8.0+: TABLE categories ORDER BY name
8.0+: SELECT * FROM (VALUES ROW(1, 'a'), ROW(2.5, NULL)) v
8.0+: WITH a AS (SELECT id FROM zeros), b (n) AS (SELECT id * 2 FROM a) SELECT * FROM a, b WHERE id IN (WITH a AS (SELECT 2 AS id) SELECT id FROM a)
8.0+: WITH RECURSIVE t (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM t WHERE n < 1000) SELECT COUNT(*), SUM(n) FROM t
8.0+: error: WITH RECURSIVE t (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM t WHERE n < 1001) SELECT COUNT(*) FROM t
8.0+: WITH RECURSIVE t AS (SELECT id, name, 0 AS depth FROM categories WHERE parent_id IS NULL UNION ALL SELECT c.id, c.name, depth + 1 FROM t JOIN categories c ON c.parent_id = t.id) SELECT * FROM t
8.0+: WITH RECURSIVE t (n, x) AS (SELECT 0, 1.00 UNION SELECT (n + 1) % 5, x FROM t) SELECT * FROM t
8.0+: error: WITH RECURSIVE t (n, s) AS (SELECT 1, 'a' UNION ALL SELECT n + 1, 'long' FROM t WHERE n < 3) SELECT * FROM t
SELECT id AS total, total AS id FROM orders ORDER BY id, total LIMIT 5
SELECT id, -total AS total FROM orders ORDER BY total + 0, id LIMIT 5
SELECT id, total * 2 AS twice FROM orders ORDER BY -twice, 1 LIMIT 2, 18446744073709551615
SELECT id FROM orders ORDER BY NULL, 'x', id DESC LIMIT 0
SELECT DISTINCT status, coupon IS NULL FROM orders ORDER BY status DESC, 2
SELECT DISTINCT country FROM customers ORDER BY country IS NULL, country
SELECT x * 1000 FROM (SELECT id / 3 AS x FROM zeros) t
SELECT x * 1000 FROM (SELECT id / 3 AS x FROM zeros LIMIT 5) t
SELECT * FROM big_orders
SELECT ID, Buyer FROM big_orders b WHERE b.buyer LIKE 'j%'
error: SELECT id FROM orders, customers
error: SELECT nothing FROM orders
error: SELECT id FROM nowhere
error: SELECT x.* FROM orders
error: SELECT *
error: SELECT 1 FROM orders, orders
error: SELECT * FROM (SELECT 1 AS a, 2 AS A) t
error: SELECT id FROM orders ORDER BY 2
error: SELECT id FROM orders WHERE
error: SELECT TOP 1 id FROM orders
error: SELECT 'open
SELECT SQL_CALC_FOUND_ROWS id FROM orders
refused: SELECT id FROM orders FOR UPDATE
refused: SELECT SLEEP(0)
SET sql_select_limit = 2
SELECT id FROM orders ORDER BY id
SELECT id FROM orders ORDER BY id LIMIT 3
SET sql_select_limit = DEFAULT, sql_mode = 'ANSI_QUOTES,NO_BACKSLASH_ESCAPES'
SELECT "id", 'a\b' FROM "words" WHERE plain = 'a\b'
SET sql_mode = DEFAULT
SELECT id, status FROM orders LIMIT 5, 5
SELECT * FROM order_items LIMIT 7
SELECT * FROM countries LIMIT 3
SELECT YEAR, COUNT(*) FROM (SELECT y AS year FROM numbers) t GROUP BY YEAR ORDER BY YEAR DESC
8.0+: SELECT id FROM words ORDER BY (SELECT size), id
SELECT id date, id time, id `select`, id count, id end FROM zeros
8.0+: SELECT id FROM words WHERE size IN (SELECT id FROM numbers) OR word IN (SELECT exact FROM words WHERE id = 1)
SELECT 1 FROM DUAL WHERE EXISTS (SELECT MAX(id) FROM orders WHERE 0)
8.0+: SELECT a.id FROM categories a WHERE EXISTS (SELECT 1 FROM (SELECT * FROM categories b WHERE b.parent_id = a.id) x)
SELECT COUNT(*) FROM orders o LEFT JOIN customers c ON c.id = o.customer_id AND EXISTS (SELECT 1 FROM order_items i WHERE i.order_id = o.id AND i.qty > c.id)
8.0+: SELECT @unset, @unset IS NULL
SELECT DATABASE() IS NULL, COLLATION(general), CHARSET(1) FROM words LIMIT 1
-- DuckDB's statistics tell it that one side has no rows.
SELECT COUNT(*) FROM (SELECT o.id FROM orders o LEFT JOIN customers c ON c.id = o.customer_id AND c.id > 1000 LIMIT 3) t
SELECT COUNT(*) FROM (SELECT id FROM orders WHERE id > (SELECT COUNT(*) FROM customers WHERE id > 1000) GROUP BY id LIMIT 3) t
SELECT EXISTS (SELECT 1 FROM orders o LEFT JOIN customers c ON c.id = o.customer_id AND c.id > 1000)
SELECT * FROM (SELECT c.id, z.secret FROM categories c LEFT JOIN zeros z ON z.id = c.id ORDER BY z.secret, c.id LIMIT 2) t WHERE secret <= 20
8.0+: SELECT * FROM (SELECT DISTINCT NULL AS x) t
SELECT id FROM customers WHERE (SELECT customer_id, status FROM orders WHERE id = 3) IN (SELECT customer_id, status FROM orders WHERE customer_id = customers.id)
SELECT id, (id, city) IN ((SELECT id, UPPER(city) FROM customers WHERE id = 2), (3, city)) AS x, (SELECT id, 2) < (3, 3) AS y FROM customers
SELECT code FROM countries c WHERE (code, name, region) = (SELECT * FROM countries ORDER BY code LIMIT 1) OR (SELECT * FROM countries WHERE code = c.code) > (SELECT 'F', '', '')
SELECT city, COUNT(DISTINCT tier) AS n FROM customers GROUP BY city LIMIT 4
SELECT coupon, GROUP_CONCAT(id ORDER BY id) AS ids FROM orders GROUP BY coupon LIMIT 2

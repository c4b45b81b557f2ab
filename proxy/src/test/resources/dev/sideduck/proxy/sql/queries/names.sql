-- A name that two joined tables have is not ambiguous where the select list holds just one of them.
SELECT p.name, COUNT(*) FROM products p JOIN categories c ON c.id = p.category_id GROUP BY name
SELECT p.name AS name, COUNT(*) FROM products p JOIN categories c ON c.id = p.category_id GROUP BY name HAVING name > 'c' ORDER BY name
error: SELECT c.name AS title, COUNT(*) FROM products p JOIN categories c ON c.id = p.category_id GROUP BY name HAVING name > 'c' ORDER BY name
SELECT c.*, COUNT(*) FROM products p JOIN categories c ON c.id = p.category_id GROUP BY c.id, name, parent_id
SELECT LENGTH(c.name) AS name, COUNT(*) FROM products p JOIN categories c ON c.id = p.category_id GROUP BY name
SELECT c.id AS n FROM products p JOIN categories c ON c.id = p.category_id HAVING id > 3
error: SELECT COUNT(*) FROM products p JOIN categories c ON c.id = p.category_id GROUP BY name
error: SELECT p.name, c.name FROM products p JOIN categories c ON c.id = p.category_id GROUP BY name
-- Aggregates and columns of an outer query.
SELECT customer_id, (SELECT name FROM categories WHERE id = COUNT(*)) FROM orders GROUP BY customer_id
SELECT customer_id, (SELECT name FROM categories c WHERE c.id = MIN(o.id)) FROM orders o GROUP BY customer_id
SELECT (SELECT SUM(o.total)) FROM orders o
SELECT (SELECT MAX(o.total) FROM categories WHERE id = 1), (SELECT MAX(o.total) FROM categories WHERE id = 0) FROM orders o
SELECT customer_id FROM orders o GROUP BY customer_id HAVING EXISTS (SELECT 1 FROM categories c WHERE c.id > COUNT(o.id) + 3)
SELECT customer_id, (SELECT COUNT(*) + SUM(o.total) FROM categories) FROM orders o GROUP BY customer_id
SELECT customer_id FROM orders o GROUP BY customer_id ORDER BY (SELECT COUNT(*) FROM products p WHERE p.price < AVG(o.total)), 1
SELECT id, (SELECT SUM(c.id + o.id) FROM categories c) FROM orders o
SELECT 1 FROM (SELECT id FROM orders) c HAVING (SELECT c.id) = 1
error: SELECT id FROM orders o WHERE id = (SELECT id FROM categories WHERE id = COUNT(*))
error: SELECT id FROM orders GROUP BY COUNT(*)
-- An alias in a subquery.
SELECT id, id * 2 AS twice, (SELECT twice + 1), (SELECT name FROM categories WHERE id = twice) FROM orders
SELECT customer_id + 1 AS n, (SELECT name FROM categories WHERE id = n), COUNT(*) FROM orders GROUP BY n
SELECT id * 2 AS twice FROM orders HAVING EXISTS (SELECT 1 FROM categories WHERE id = twice) ORDER BY (SELECT -twice)
error: SELECT (SELECT twice + 1), id * 2 AS twice FROM orders
-- Constant text keeps yielding to a column's collation when it comes out of a query.
SELECT k, id FROM (SELECT 'apple' AS k UNION ALL SELECT 'old') w LEFT JOIN words ON unicode = k
SELECT id FROM words WHERE general IN (SELECT 'APPLE' UNION SELECT 'old') OR latin IN (SELECT k FROM (SELECT 'x' AS k) t)
SELECT id FROM words, (SELECT 'APPLE' AS k FROM categories LIMIT 1) t WHERE exact = k OR unicode = k
SELECT id FROM words, (SELECT 'APPLE' COLLATE utf8mb4_general_ci AS k) t WHERE exact = k
8.0+: WITH RECURSIVE r AS (SELECT 'apple' AS k, 1 AS n UNION ALL SELECT k, n + 1 FROM r WHERE n < 2) SELECT id, n FROM r JOIN words ON unicode = k
-- A column that is grouped under two names makes two levels of a rollup.
8.0+: SELECT status, status AS label, COUNT(*) FROM orders GROUP BY status, label WITH ROLLUP
8.0+: SELECT region, region AS label, COUNT(*) FROM countries WHERE region = 'Asia' GROUP BY label, region WITH ROLLUP
8.0+: SELECT id + 1 AS a, parent_id, id + 1 AS b, COUNT(*) FROM categories GROUP BY 1, 2, 3 WITH ROLLUP
-- IS NULL finds the zero date in WHERE, but not in the ON of an outer join.
SELECT c.id, m.id FROM categories c LEFT JOIN moments m ON m.id = c.id AND required IS NULL
SELECT c.id FROM categories c JOIN moments m ON m.id = c.id AND required IS NULL
SELECT id FROM moments WHERE EXISTS (SELECT 1 FROM categories WHERE required IS NULL)
SELECT id FROM (SELECT id, required FROM moments) m WHERE required IS NULL
SELECT id FROM (SELECT id, required FROM moments LIMIT 99) m WHERE required IS NULL
8.0+: SELECT MIN(z), MAX(z) FROM numbers
-- Rows and subqueries.
SELECT id, (SELECT id, parent_id FROM categories WHERE id = c.id) = (id, 1), (SELECT 1, 2) < (id, parent_id) FROM categories c
refused: SELECT (NULL, NULL) <=> (SELECT 1, 2 FROM categories WHERE 0) FROM categories
SELECT id, (SELECT id, name FROM categories WHERE id = p.id) >= (SELECT category_id, 'c') FROM products p
SELECT id, (id, (parent_id, 1)) = (2, (1, 1)), (id, (parent_id, 1)) IN ((1, (NULL, 1)), (3, (1, 1))) FROM categories
error: SELECT (1, 2) = (SELECT id, parent_id FROM categories)
error: SELECT (1, (2, 3)) = (1, 2)

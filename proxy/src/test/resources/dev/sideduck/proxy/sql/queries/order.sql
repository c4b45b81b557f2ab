-- What MySQL's usual plan gives where the query leaves the order open.
8.0+: SELECT id, total FROM (SELECT * FROM orders ORDER BY total DESC, id) t LIMIT 4
8.0+: SELECT id, ROW_NUMBER() OVER () FROM (SELECT * FROM orders ORDER BY total, id LIMIT 9) t ORDER BY 2
SELECT * FROM (SELECT id, total FROM orders UNION ALL SELECT id, price FROM products) t LIMIT 38, 4
(SELECT id FROM orders ORDER BY total DESC, id LIMIT 3) UNION ALL (SELECT id FROM products ORDER BY price, id LIMIT 3) LIMIT 1, 4
SELECT 3 UNION SELECT 1 UNION SELECT 3 UNION SELECT 2 LIMIT 2
SELECT DISTINCT city FROM customers LIMIT 2, 4
SELECT GROUP_CONCAT(name), JSON_ARRAYAGG(id) FROM (SELECT * FROM products ORDER BY price, id LIMIT 99) t
SELECT id, (SELECT total FROM orders WHERE customer_id = c.id LIMIT 1) FROM customers c
8.0+: SELECT SUM(id * 0.1e0), AVG(total * 1e0), SUM(DISTINCT total / 7e0) FROM orders
SELECT id, CONCAT(coupon, '!'), total / 3, 7 FROM orders ORDER BY id DESC LIMIT 2, 3
SET sql_mode = ''
SELECT customer_id, id, total FROM (SELECT * FROM orders ORDER BY total DESC, id LIMIT 1000) t GROUP BY customer_id
SELECT customer_id, id, total FROM (SELECT * FROM orders ORDER BY total DESC, id) t GROUP BY customer_id

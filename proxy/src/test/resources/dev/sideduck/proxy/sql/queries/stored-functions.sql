-- Stored functions, which functions.sql defines.
SELECT id, gross(total), gross(total / 3), gross(id), gross('1.005'), gross(1.005e0), gross(NULL) FROM orders
SELECT id, whole(stock % 100), whole(price % 100), whole(2.5e0), whole('7') FROM products
SELECT id, shout(first_name), shout(id), shout(birth_date), shout(city) = UPPER(CONCAT(city, '!')), shout(city) = LOWER(CONCAT(city, '!')) FROM customers
SELECT shown(ordered_at, '%Y-%m ') AS m, COUNT(*), SUM(gross(total)), gross(SUM(total) / 100) FROM orders GROUP BY m ORDER BY m
SELECT id, day_of(ordered_at), day_of('2024-02-28'), `unit`(), UNIT() + 1 FROM orders ORDER BY unit(), id
SELECT id, band(id), latest(id), city_of(referrer_id) FROM customers
8.0+: SELECT band(id) AS b, COUNT(*) FROM customers WHERE city_of(id) <> 'paris' GROUP BY b ORDER BY b
8.0+: SELECT c.id, o.id FROM customers c JOIN orders o ON o.customer_id = c.id AND band(c.id) = 'LARGE'
SELECT id FROM customers c WHERE EXISTS (SELECT 1 FROM orders WHERE city_of(customer_id) = c.city AND total > 900)
SELECT customer_id, latest(MAX(customer_id)) FROM orders GROUP BY customer_id
SELECT any_order(-1), positive(3), piped('a', 'é')
refused: SELECT looping(10)
error: SELECT any_order(id) FROM customers
error: SELECT positive(-1)
error: SELECT positive(0)
error: SELECT whole(1000)
error: SELECT gross(1, 2)
error: SELECT endless(1)
error: SELECT nowhere.gross(1)

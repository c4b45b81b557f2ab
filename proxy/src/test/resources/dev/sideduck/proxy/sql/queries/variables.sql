-- := in a select list. Each line has variables of its own, since their types depend on what the session holds.
SELECT @a := @a + 1 AS n, id FROM (SELECT id FROM orders ORDER BY total DESC, id LIMIT 20) o, (SELECT @a := 0) i ORDER BY n
SELECT @b := @b + 1 AS n, @b, id FROM orders, (SELECT @b := 0) i WHERE total > 100 ORDER BY total, id LIMIT 5, 10
SELECT id, @c := @c + total AS running FROM orders CROSS JOIN (SELECT @c := 0) i ORDER BY id
SELECT id, @d := @d - discount AS running FROM (SELECT @d := 1000.5) i, orders ORDER BY discount DESC, id
SELECT * FROM (SELECT id, @e := IF(@f = customer_id, @e + 1, 1) AS n, @f := customer_id FROM (SELECT * FROM orders ORDER BY customer_id, total, id LIMIT 999) o, (SELECT @e := 0, @f := NULL) i) r WHERE n <= 2
SELECT id, IF(@g = city, @h := @h + 1, @h := 1) AS n, @g := city FROM customers, (SELECT @g := '', @h := 0) i ORDER BY city, id
SELECT id, IF(@i = word, @j := @j + 1, @j := 1) AS n, @i := word FROM words, (SELECT @i := NULL, @j := 0) i ORDER BY word, id
SELECT id, CASE WHEN @k = stock THEN @l WHEN (@k := stock) IS NOT NULL THEN @l := @l + 1 END AS place FROM products, (SELECT @k := NULL, @l := 0) i ORDER BY stock, id
SELECT id, @m := IF(@n = order_id, @m + qty, qty) AS sofar, @n := order_id FROM (SELECT line_no AS id, order_id, qty FROM order_items ORDER BY 2, 1 LIMIT 999) l, (SELECT @m := 0, @n := 0) i
SELECT id, DATEDIFF(ordered_at, @o) AS gap, @o := ordered_at FROM orders, (SELECT @o := '2020-01-01') i ORDER BY ordered_at, id
SELECT CASE WHEN counter = 3 THEN 'Others' ELSE MIN(name) END AS name, SUM(n), kind FROM (SELECT name, CASE WHEN kind = 0 AND @p0 = 3 THEN 3 WHEN kind = 0 THEN @p0:=@p0+1 WHEN kind = 1 AND @p1 = 3 THEN 3 WHEN kind = 1 THEN @p1:=@p1+1 ELSE 0 END AS counter, n, kind FROM (SELECT @p0:=0) a, (SELECT @p1:=0) b, (SELECT product_id AS name, product_id % 3 AS kind, COUNT(*) AS n FROM order_items GROUP BY product_id ORDER BY n DESC, name LIMIT 999) q) c GROUP BY counter, kind
SELECT id, @q := IF(@q < 4, @q + 1, @q) FROM orders, (SELECT @q := 0) i ORDER BY id
SELECT id, CASE tier WHEN 'gold' THEN @r := 3 WHEN 'silver' THEN @r := IF(is_active, 2, -2) ELSE @r := 1 END AS code, CAST(CASE @r WHEN 3 THEN 30 ELSE @r + 1 END AS SIGNED) AS next FROM customers
SELECT id, total / @s AS share FROM orders, (SELECT @s := SUM(total) FROM orders) i
SELECT @t := COUNT(*), @u := MAX(ordered_at), @v := 1 < 2, @w := 1.50, @x := 'é', @y := NULL, @z := 2e0 FROM orders
8.0+: WITH numbered AS (SELECT id, @a1 := @a1 + 2 AS n FROM (SELECT @a1 := 0) i, customers ORDER BY id DESC) SELECT id, n FROM numbered
SELECT id, @a2 := @a2 + 1 FROM orders, (SELECT @a2 := 0) i WHERE id < 0
refused: SELECT id, @a3 := @a3 * 2 FROM customers, (SELECT @a3 := 1) i
refused: SELECT id, @a4 := IF(@a4 = 3, 1, @a4 + 1) FROM customers, (SELECT @a4 := 0) i
refused: SELECT id, @a5 := @a5 + 1 FROM customers, (SELECT @a5 := 0) i WHERE @a5 < 3
refused: SELECT status, @a6 := @a6 + 1 FROM orders, (SELECT @a6 := 0) i GROUP BY status
refused: SELECT id FROM orders WHERE (@a7 := id) > 3
refused: SELECT (SELECT @a8 := MAX(id) FROM orders) FROM customers
SELECT n FROM (SELECT @a9 := @a9 + 1 AS n, id FROM (SELECT id FROM orders ORDER BY id DESC LIMIT 99) a, (SELECT @a9 := 0) i) b GROUP BY id, n LIMIT 7
SELECT id, @b1 := IFNULL(@b1, 0) + 1 AS n FROM customers, (SELECT @b1 := NULL) i ORDER BY id
9+: SELECT id, @b2 := IFNULL(@b2, 0) + 1 AS n, @b3 := @b3 + 1 AS m FROM customers ORDER BY id

-- In the manner of Hibernate and Spring Data
select c1_0.id,c1_0.email from customers c1_0 where lower(c1_0.email) like lower(concat('%','EXAMPLE','%')) escape '' order by c1_0.email desc limit 0,5
select c1_0.id from customers c1_0 where c1_0.last_name like replace('%O''B%','\\','\\\\') and upper(c1_0.city)=upper('new york')
select c1_0.id from customers c1_0 where c1_0.email like '%\\_%' escape '\\' and c1_0.is_active=true
select distinct c1_0.id,c1_0.first_name,c1_0.prefs,o1_0.customer_id,o1_0.id,o1_0.updated_at from customers c1_0 left join orders o1_0 on c1_0.id=o1_0.customer_id where c1_0.id in (1,12)
select count(distinct c1_0.id) from customers c1_0 join orders o1_0 on c1_0.id=o1_0.customer_id where o1_0.ordered_at between '2024-01-01 00:00:00.0' and '2024-03-31 23:59:59.999999'
select c1_0.id from customers c1_0 order by case when (c1_0.city) is null then 1 else 0 end,c1_0.city,1
select o1_0.status,count(o1_0.id),avg(o1_0.total),sum(coalesce(o1_0.discount,0)),timestampdiff(microsecond,min(o1_0.ordered_at),max(o1_0.ordered_at))*1e3 from orders o1_0 group by o1_0.status order by 1
select c1_0.id,(select count(1) from orders o1_0 where c1_0.id=o1_0.customer_id) from customers c1_0 where not(exists(select 1 from orders o2_0 where o2_0.customer_id=c1_0.id)) or 1=0
-- Django, Rails, Laravel, Prisma, SQLAlchemy and jOOQ
(SELECT CAST(DATE_FORMAT(`orders`.`ordered_at`, '%Y-%m-01 00:00:00') AS DATETIME) AS `month`, SUM(CASE WHEN `orders`.`status` = 'paid' THEN `orders`.`total` ELSE NULL END) AS `paid` FROM `orders` GROUP BY 1 ORDER BY NULL)
SELECT (1) AS `a` FROM `orders` WHERE EXTRACT(MONTH FROM `orders`.`ordered_at`) = 2 AND `orders`.`ordered_at` < DATE_ADD(`orders`.`shipped_at`, INTERVAL -86400000000 MICROSECOND) LIMIT 1
SELECT `customers`.`id` FROM `customers` WHERE `customers`.`last_name` REGEXP '^(M|S)' ORDER BY `customers`.`city` IS NULL, `customers`.`city` ASC, `id`
SELECT COUNT(*) AS `count_all`, `orders`.`status` AS `orders_status` FROM `orders` WHERE (total > '99.5') AND `orders`.`coupon` != '' GROUP BY `orders`.`status`
SELECT COUNT(*) FROM (SELECT DISTINCT `customers`.`country` FROM `customers` LIMIT 100 OFFSET 1) subquery_for_count
SELECT `customers`.`id` FROM `customers` WHERE `customers`.`id` IN (3, 1, 2) ORDER BY FIELD(`customers`.`id`, 3, 1, 2)
select exists(select * from `orders` where year(`ordered_at`) = '2024' and time(`ordered_at`) >= '12:00:00' and month(`due_date`) = '03') as `exists`
8.0+: select `id` from `customers` where json_unquote(json_extract(`prefs`, '$."lang"')) = 'pt' or json_contains(`prefs`, '"vip"', '$."tags"')
SELECT SUM(`total`), AVG(`total`), MAX(`ordered_at`) FROM (SELECT `orders`.`total`, `orders`.`ordered_at` FROM `orders` WHERE (1=1 AND (`orders`.`id`) NOT IN (SELECT `t1`.`order_id` FROM `order_items` AS `t1` WHERE (`t1`.`qty` > 3 AND `t1`.`order_id` IS NOT NULL))) LIMIT 18446744073709551615 OFFSET 0) AS `sub`
8.0+: SELECT c.id, (SELECT COALESCE(JSON_ARRAYAGG(JSON_OBJECT('id', o.id, 'total', o.total)), JSON_ARRAY()) FROM orders o WHERE o.customer_id = c.id AND o.id < 9) AS orders FROM customers c
8.0+: SELECT JSON_OBJECTAGG(code, name), JSON_OBJECTAGG(COALESCE(region, '-'), code), JSON_ARRAYAGG(region) FROM countries
select `id` from `orders` where `ordered_at` >= {ts '2024-06-01 00:00:00.0'} and (`total`, `id`) < (500, 40) and (not(`coupon` <=> 'save10'))
-- Metabase, Superset, Grafana, Looker and Tableau
SELECT STR_TO_DATE(CONCAT(YEARWEEK(`orders`.`ordered_at`), ' Sunday'), '%X%V %W') AS `ordered_at`, COUNT(*) AS `count` FROM `orders` GROUP BY STR_TO_DATE(CONCAT(YEARWEEK(`orders`.`ordered_at`), ' Sunday'), '%X%V %W') ORDER BY STR_TO_DATE(CONCAT(YEARWEEK(`orders`.`ordered_at`), ' Sunday'), '%X%V %W') ASC
SELECT FLOOR((`orders`.`total` / 250.0)) * 250.0 AS `total`, COUNT(*) AS `count` FROM `orders` GROUP BY FLOOR((`orders`.`total` / 250.0)) * 250.0 ORDER BY FLOOR((`orders`.`total` / 250.0)) * 250.0 ASC
SELECT `source`.`id` AS `id`, `source`.`share` AS `share` FROM (SELECT `orders`.`id` AS `id`, `orders`.`discount` / CASE WHEN `orders`.`total` = 0 THEN NULL ELSE `orders`.`total` END AS `share` FROM `orders`) AS `source` LIMIT 1048575
SELECT TRUE AS `_` FROM `orders` WHERE 1 <> 1 LIMIT 0
SELECT DATE(DATE_SUB(ordered_at, INTERVAL DAYOFMONTH(ordered_at) - 1 DAY)) AS ordered_at, sum(total) AS `SUM(total)` FROM orders WHERE ordered_at >= STR_TO_DATE('2024-01-01 00:00:00.000000', '%Y-%m-%d %H:%i:%s.%f') GROUP BY DATE(DATE_SUB(ordered_at, INTERVAL DAYOFMONTH(ordered_at) - 1 DAY)) ORDER BY `SUM(total)` DESC LIMIT 10000
SELECT MAKEDATE(YEAR(ordered_at), 1) + INTERVAL QUARTER(ordered_at) QUARTER - INTERVAL 1 QUARTER AS q, COUNT(*) FROM orders GROUP BY q
SELECT cast(cast(UNIX_TIMESTAMP(updated_at)/(3600) as signed)*3600 as signed) AS time_sec, status AS metric, avg(total) AS value FROM orders WHERE updated_at BETWEEN FROM_UNIXTIME(1704067200) AND FROM_UNIXTIME(1706745600) GROUP BY 1, 2 ORDER BY 1, 2
SELECT (DATE_FORMAT(orders.ordered_at, '%Y-%m')) AS `orders.month`, COALESCE(SUM(orders.total), 0) AS `orders.revenue` FROM orders WHERE ((orders.ordered_at) >= ((TIMESTAMP('2024-01-01'))) AND (orders.ordered_at) < ((DATE_ADD(TIMESTAMP('2024-01-01'), INTERVAL 6 month)))) GROUP BY 1 ORDER BY (DATE_FORMAT(orders.ordered_at, '%Y-%m')) DESC LIMIT 500
SELECT ADDDATE(DATE_FORMAT(`orders`.`ordered_at`, '%Y-01-01 00:00:00'), INTERVAL 0 SECOND) AS `tyr_ordered_at_ok`, SUM(1) AS `cnt_ok` FROM `orders` GROUP BY 1 HAVING (COUNT(1) > 0)
8.0+: SELECT SUBSTRING(`customers`.`city`, 1, 1024) AS `city`, SUM((CASE WHEN `orders`.`total` = 0 THEN NULL ELSE (`orders`.`discount` + 0.0) / `orders`.`total` END)) AS `ratio` FROM `orders` INNER JOIN `customers` ON (`orders`.`customer_id` = `customers`.`id`) WHERE `customers`.`id` > 6 GROUP BY 1
8.0+: WITH firsts AS (SELECT customer_id, DATE_FORMAT(MIN(ordered_at), '%Y-%m') AS cohort FROM orders GROUP BY customer_id) SELECT cohort, PERIOD_DIFF(EXTRACT(YEAR_MONTH FROM ordered_at), REPLACE(cohort, '-', '')) AS age, ROUND(100.0 * COUNT(DISTINCT customer_id) / MAX(COUNT(DISTINCT customer_id)) OVER (PARTITION BY cohort), 1) AS pct FROM orders JOIN firsts USING (customer_id) GROUP BY cohort, age ORDER BY cohort, age
8.0+: WITH RECURSIVE tree AS (SELECT id, CAST(name AS CHAR(200)) AS path FROM categories WHERE parent_id IS NULL UNION ALL SELECT c.id, CONCAT(path, ' > ', c.name) FROM categories c JOIN tree ON c.parent_id = tree.id) SELECT * FROM tree ORDER BY path

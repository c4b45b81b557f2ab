-- A zero date that is picked from several values.
9+: refused: SELECT id, CASE WHEN TRUE THEN required END <= '2024-01-31' FROM moments
9+: refused: SELECT id, COALESCE(required, DATE '2024-01-31', d) BETWEEN MAKEDATE(2024, 7) AND CAST('2024-01-31' AS DATETIME(2)) FROM moments
9+: refused: SELECT id, TIMESTAMPDIFF(YEAR, COALESCE(required, d), dt) FROM moments
9+: refused: SELECT id FROM (SELECT id, IF(id, required, d) AS x FROM moments) m WHERE x <= '2024-01-31'
9+: refused: SELECT (SELECT MAX(required) FROM moments WHERE id = 2) <= '2024-01-31', MIN(required) <= MIN(dt) FROM moments
9+: SELECT id, COALESCE(required, d) <= '2024-01-31', IF(id, required, d) BETWEEN d AND dt FROM moments WHERE id <> 2
9+: SELECT id, IF(id, required, d), COALESCE(IF(id, required, d), d), IF(id, COALESCE(required, d), d), IF(id, required, d) IS NULL, CONCAT(IF(id, required, d)), YEAR(COALESCE(required, d)) + 0, DATE_FORMAT(IF(id, required, d), '%Y') FROM moments
SET sql_mode = ''
9+: SELECT id, CASE WHEN TRUE THEN required END <= '2024-01-31', COALESCE(required, d) BETWEEN d AND dt FROM moments
SET sql_mode = DEFAULT

-- A number that is signed or else unsigned.
9+: refused: SELECT d2 FROM numbers UNION SELECT GREATEST(ti, iu) FROM numbers
9+: refused: SELECT DISTINCT COALESCE(iu, 0) / 2 FROM numbers
9+: refused: SELECT MAX(IFNULL(iu, 0)) FROM numbers UNION SELECT 0.5
9+: refused: SELECT -IFNULL(iu, 0) FROM numbers UNION SELECT 'a'
9+: refused: SELECT id, AVG(IFNULL(iu, 0)) OVER (PARTITION BY id) FROM numbers
9+: refused: SELECT LAG(iu, 1, 0) OVER (ORDER BY id) FROM numbers UNION SELECT 0.5
9+: SELECT d2 FROM numbers UNION SELECT GREATEST(ti, iu) FROM numbers WHERE id <> 2
9+: SELECT d0 FROM numbers UNION SELECT IFNULL(iu, 0) FROM numbers UNION SELECT GREATEST(i, iu) FROM numbers
9+: SELECT ti, SUM(IFNULL(iu, 0)), AVG(IFNULL(iu, 0)), MAX(IFNULL(iu, 0)) FROM numbers GROUP BY ti

-- Text of mixed collations.
9+: refused: SELECT id, ROW_NUMBER() OVER (PARTITION BY CONCAT(plain, COALESCE('12', plain, general)) ORDER BY id) FROM words
9+: refused: SELECT COUNT(*) FROM words GROUP BY CONCAT(plain, general, word)
9+: refused: SELECT id FROM (SELECT id, IF(id = 1, 1, CONCAT(plain, general)) AS x FROM words) w ORDER BY x, id
9+: refused: SELECT id, LOCATE('A', CONCAT(CONCAT(plain, general), 'b')) FROM words
9+: SELECT id, CONCAT(plain, COALESCE('12', plain, general)) FROM words
9+: SELECT id, FIELD(general, plain, 'apple'), FIELD(plain, LOWER(general), 'apple'), FIELD('APPLE', exact), FIELD(exact, word) FROM words

-- Values whose text or number is not that of their type.
9+: refused: SELECT id, CONCAT(SUBTIME(t, t6)) FROM moments WHERE id = 1
9+: refused: SELECT id, CONCAT(t6 + INTERVAL 1 SECOND) FROM moments
9+: refused: SELECT id, CONCAT(IF(id < 4, -1e-3, f)) FROM numbers
9+: refused: SELECT id, REVERSE(LEAST(f, 0)) FROM numbers
9+: refused: SELECT id, CONCAT(COALESCE(f, ti)) FROM numbers
9+: refused: SELECT id, CONCAT(db * -2.5) FROM numbers WHERE id = 6
9+: refused: SELECT id, CAST(CASE WHEN TRUE THEN size END AS DECIMAL(4,1)) FROM words
9+: refused: SELECT id, IF(id, d, written) + 0 FROM moments
9+: refused: SELECT id, CAST(REGEXP_REPLACE(plain, 'l|c', '_') AS DECIMAL(4,1)) FROM words
9+: refused: SELECT id, SHA2(REGEXP_SUBSTR(plain, '^a'), 256) FROM words
9+: refused: SELECT id, JSON_ARRAY(STRCMP(plain, word)) FROM words
9+: refused: SELECT id, CONVERT(INSERT(HEX(ti), 2, 0, 'é') USING latin1) FROM numbers WHERE id = 2
9+: refused: SELECT id, NULLIF(SEC_TO_TIME(100), t6) FROM moments
9+: SELECT id, CAST(REGEXP_REPLACE(plain, '[^0-9]', '') AS UNSIGNED), CONVERT(HEX(plain) USING latin1) FROM words

-- Scales and types.
9+: refused: SELECT id, IF(FALSE, d6, 0.5) / 739341 FROM numbers
9+: refused: SELECT IF(i = 7, d6, ti) AS k, COUNT(DISTINCT si) FROM numbers GROUP BY k
9+: SELECT id, IFNULL(d6, 0) / 739341, IFNULL(d2, 1) / 7 FROM numbers
9+: SELECT id, LEAST(f, bi), LEAST(f, 1), COALESCE(f, bi), LEAST(f, i) FROM numbers
9+: SELECT x FROM (SELECT d2 AS x FROM numbers UNION ALL SELECT - NULL UNION ALL SELECT ABS(NULL)) n
9+: SELECT TIME '10:30:00' AS k, MAX(NULL) FROM numbers GROUP BY k
9+: SELECT id FROM numbers WHERE (d0 + d2) % 1 IN (SELECT d2 / i FROM numbers)

-- Collations and frames that MySQL loses.
9+: refused: SELECT id, SHA2(LOCATE('a', plain), 256) FROM words
9+: refused: SELECT id, SHA2(GREATEST(plain, 'ab'), 256) FROM words
9+: refused: SELECT id, SHA2(plain REGEXP '^a', 256) FROM words
9+: SELECT id, SHA2(STRCMP(plain, 'apple'), 256), SHA2(GREATEST(id, 3), 256) FROM words
9+: refused: SELECT a.id FROM words a JOIN words b ON a.word = b.plain AND b.exact BETWEEN a.word AND b.plain
9+: refused: SELECT a.id FROM words a JOIN words b ON a.word = b.plain AND b.exact IN (a.word, 'zz')
9+: SELECT a.id, b.id FROM words a JOIN words b ON a.word = b.plain AND b.exact >= a.word AND b.exact <= b.plain
9+: refused: SELECT id, SUM(id) OVER (ORDER BY SUBSTRING(TIMESTAMP '2024-02-29 12:34:56', 3), id) FROM words
9+: SELECT id, SUM(id) OVER (ORDER BY 'x', id) FROM words

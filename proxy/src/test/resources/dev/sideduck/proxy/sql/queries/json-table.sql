-- JSON_TABLE.
8.0+: SELECT w.id, j.* FROM words w, JSON_TABLE(w.doc, '$.*' COLUMNS (n FOR ORDINALITY, value JSON PATH '$', has INT EXISTS PATH '$[1]')) j
8.0+: SELECT c.id, j.* FROM customers c LEFT JOIN JSON_TABLE(prefs, '$' COLUMNS (lang CHAR(2) PATH '$.lang', score DECIMAL(5,1) PATH '$.score' DEFAULT '-1' ON EMPTY)) AS j ON TRUE
8.0+: SELECT c.id, j.n FROM customers c LEFT JOIN JSON_TABLE(prefs, '$.*' COLUMNS (n FOR ORDINALITY)) AS j ON j.n > c.id % 3
8.0+: SELECT tag, COUNT(*), SUM(price) FROM products, JSON_TABLE(CONCAT('["', REPLACE(tags, ',', '","'), '"]'), '$[*]' COLUMNS (tag VARCHAR(20) PATH '$')) j GROUP BY tag ORDER BY tag
8.0+: SELECT id, (SELECT SUM(n) FROM JSON_TABLE(JSON_ARRAY(id, stock), '$[*]' COLUMNS (n INT PATH '$')) j) AS x FROM products
8.0+: SELECT * FROM JSON_TABLE('[{"a": 1, "b": [{"c": [1, 2]}, {"c": []}], "d": ["x", "é"]}, {"a": 2}]', '$[*]' COLUMNS (n FOR ORDINALITY, NESTED PATH '$.b[*]' COLUMNS (m FOR ORDINALITY, NESTED PATH '$.c[*]' COLUMNS (c INT PATH '$')), a INT PATH '$.a', NESTED PATH '$.d[*]' COLUMNS (d TEXT PATH '$'))) j LIMIT 9
8.0+: SELECT * FROM JSON_TABLE('[1, -1, 1.5, 2.4, 300, "12", "2.5", "12x", "abc", true, null, [1], {}, 99.96]', '$[*]' COLUMNS (a TINYINT PATH '$' DEFAULT '7' ON ERROR, b INT UNSIGNED PATH '$', c DECIMAL(3,1) PATH '$', d DOUBLE PATH '$', e FLOAT PATH '$', f VARCHAR(3) PATH '$' DEFAULT '"?"' ON ERROR, g JSON PATH '$', h BIGINT PATH '$[*]' NULL ON EMPTY)) j
8.0+: SELECT * FROM JSON_TABLE('["2024-02-29", "2024-02-29 12:34:56", "2024-02-29T12:34:56.5", "soon", null, []]', '$[*]' COLUMNS (d DATE PATH '$', dt DATETIME(3) PATH '$')) j
8.0+: SELECT * FROM JSON_TABLE('["Äpple", "a  ", "a\\"b\\n"]', '$[*]' COLUMNS (a CHAR(5) PATH '$', b VARCHAR(9) CHARSET utf8mb4 COLLATE utf8mb4_bin PATH '$')) j WHERE a = 'apple' OR b <> 'äpple'
8.0+: SELECT * FROM JSON_TABLE(NULL, '$[*]' COLUMNS (a INT PATH '$')) j
8.0+: error: SELECT * FROM JSON_TABLE('[{}]', '$[*]' COLUMNS (a INT PATH '$.a' ERROR ON EMPTY)) j
8.0+: error: SELECT * FROM JSON_TABLE('[1]', '$[*]' COLUMNS (a INT PATH '$', A INT PATH '$')) j
8.0+: refused: SELECT * FROM JSON_TABLE(JSON_ARRAY(0.5, 0.5e0), '$[*]' COLUMNS (a INT PATH '$')) j

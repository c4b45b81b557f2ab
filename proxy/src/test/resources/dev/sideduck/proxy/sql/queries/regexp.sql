SELECT id, plain REGEXP '^a', plain_bin RLIKE '^a', plain NOT REGEXP '[[:digit:]]+|\\.', plain REGEXP '^(ap+|x)le ?$', plain REGEXP '[^a-z]{2,}', id REGEXP '1.' FROM words
8.0+: SELECT id, word REGEXP '^ä', word REGEXP '^\\w+$', word REGEXP '^[[:alpha:]]+$', word REGEXP '^.$', word REGEXP 'e\\b', word REGEXP '\\s$', word REGEXP '[[:upper:]]', exact REGEXP '[[:upper:]]', plain REGEXP '[[:punct:]]', latin REGEXP 'ø', REGEXP_LIKE(word, '^A', 'c'), REGEXP_LIKE(exact, '^A', 'ci'), word REGEXP NULL, plain REGEXP 'a(?!p)', plain REGEXP '[-_%]', plain REGEXP '[\\\\\\[]', 'a\n' REGEXP 'a$', word REGEXP CONCAT('^.{', id, '}') FROM words
8.0+: SELECT id, REGEXP_REPLACE(word, 'p', '-'), REGEXP_REPLACE(word, '(.)(p+)', '$2\\$$1'), REGEXP_REPLACE(word, 'x*', '-'), REGEXP_REPLACE(word, '[^a-z]', ''), REGEXP_REPLACE(word, '.', '-', 1, 2), REGEXP_REPLACE(word, 'p', NULL), REGEXP_SUBSTR(word, '[p-t]+'), REGEXP_SUBSTR(word, '.', 1, 2), REGEXP_SUBSTR(word, 'x*'), REGEXP_INSTR(plain, 'p'), REGEXP_INSTR(plain, 'p', 1, 2, 1), REGEXP_REPLACE('abab', 'a', 'x', 2), REGEXP_SUBSTR('abab', '^b|a.', 2), REGEXP_INSTR('äbab', 'b', 3) FROM words
error: SELECT 'a' REGEXP '('
8.0+: error: SELECT 'a' REGEXP ''
8.0+: refused: SELECT 'aa' REGEXP '(a)\\1'
8.0+: refused: SELECT 'Straße' REGEXP 'ss'
8.0+: error: SELECT CONCAT(REPEAT('a', 40), 'é') REGEXP '^(\\w*a){20}$'

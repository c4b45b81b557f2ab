SELECT id, plain = 'apple', plain = 'APPLE  ', plain = 'äpple', plain = 'strasse', plain = '', plain < 'apple', plain >= 'a_', plain IN ('ol', 'ÆRØ', 'a-B'), plain LIKE 'a%', plain LIKE '_PPLE', plain LIKE 'ä%e', plain LIKE 'a\_b', plain LIKE '%ss%', plain LIKE plain FROM words
SELECT id FROM words ORDER BY plain, id
SELECT MIN(id), COUNT(*), plain FROM words GROUP BY plain
SELECT a.id, b.id FROM words a JOIN words b ON a.plain = b.plain
SELECT id, plain_general = 'apple', plain_general = 'APPLE  ', plain_general = 'äpple', plain_general = 'strasse', plain_general = '', plain_general < 'apple', plain_general >= 'a_', plain_general IN ('ol', 'ÆRØ', 'a-B'), plain_general LIKE 'a%', plain_general LIKE '_PPLE', plain_general LIKE 'ä%e', plain_general LIKE 'a\_b', plain_general LIKE '%ss%', plain_general LIKE plain_general FROM words
SELECT id FROM words ORDER BY plain_general, id
SELECT MIN(id), COUNT(*), plain_general FROM words GROUP BY plain_general
SELECT a.id, b.id FROM words a JOIN words b ON a.plain_general = b.plain_general
SELECT id, plain_bin = 'apple', plain_bin = 'APPLE  ', plain_bin = 'äpple', plain_bin = 'strasse', plain_bin = '', plain_bin < 'apple', plain_bin >= 'a_', plain_bin IN ('ol', 'ÆRØ', 'a-B'), plain_bin LIKE 'a%', plain_bin LIKE '_PPLE', plain_bin LIKE 'ä%e', plain_bin LIKE 'a\_b', plain_bin LIKE '%ss%', plain_bin LIKE plain_bin FROM words
SELECT id FROM words ORDER BY plain_bin, id
SELECT MIN(id), COUNT(*), plain_bin FROM words GROUP BY plain_bin
SELECT a.id, b.id FROM words a JOIN words b ON a.plain_bin = b.plain_bin
SELECT id, word = 'apple', word = 'APPLE  ', word = 'äpple', word = 'strasse', word = '', word < 'apple', word >= 'a_', word IN ('ol', 'ÆRØ', 'a-B'), word LIKE 'a%', word LIKE '_PPLE', word LIKE 'ä%e', word LIKE 'a\_b', word LIKE '%ss%', word LIKE word FROM words
SELECT id FROM words ORDER BY word, id
SELECT MIN(id), COUNT(*), word FROM words GROUP BY word
SELECT a.id, b.id FROM words a JOIN words b ON a.word = b.word
SELECT id, general = 'apple', general = 'APPLE  ', general = 'äpple', general = 'strasse', general = '', general < 'apple', general >= 'a_', general IN ('ol', 'ÆRØ', 'a-B'), general LIKE 'a%', general LIKE '_PPLE', general LIKE 'ä%e', general LIKE 'a\_b', general LIKE '%ss%', general LIKE general FROM words
SELECT id FROM words ORDER BY general, id
SELECT MIN(id), COUNT(*), general FROM words GROUP BY general
SELECT a.id, b.id FROM words a JOIN words b ON a.general = b.general
SELECT id, unicode = 'apple', unicode = 'APPLE  ', unicode = 'äpple', unicode = 'strasse', unicode = '', unicode < 'apple', unicode >= 'a_', unicode IN ('ol', 'ÆRØ', 'a-B'), unicode LIKE 'a%', unicode LIKE '_PPLE', unicode LIKE 'ä%e', unicode LIKE 'a\_b', unicode LIKE '%ss%', unicode LIKE unicode FROM words
SELECT id FROM words ORDER BY unicode, id
SELECT MIN(id), COUNT(*), unicode FROM words GROUP BY unicode
SELECT a.id, b.id FROM words a JOIN words b ON a.unicode = b.unicode
SELECT id, exact = 'apple', exact = 'APPLE  ', exact = 'äpple', exact = 'strasse', exact = '', exact < 'apple', exact >= 'a_', exact IN ('ol', 'ÆRØ', 'a-B'), exact LIKE 'a%', exact LIKE '_PPLE', exact LIKE 'ä%e', exact LIKE 'a\_b', exact LIKE '%ss%', exact LIKE exact FROM words
SELECT id FROM words ORDER BY exact, id
SELECT MIN(id), COUNT(*), exact FROM words GROUP BY exact
SELECT a.id, b.id FROM words a JOIN words b ON a.exact = b.exact
SELECT id, latin = 'apple', latin = 'APPLE  ', latin = 'äpple', latin = 'strasse', latin = '', latin < 'apple', latin >= 'a_', latin IN ('ol', 'ÆRØ', 'a-B'), latin LIKE 'a%', latin LIKE '_PPLE', latin LIKE 'ä%e', latin LIKE 'a\_b', latin LIKE '%ss%', latin LIKE latin FROM words
SELECT id FROM words ORDER BY latin, id
SELECT MIN(id), COUNT(*), latin FROM words GROUP BY latin
SELECT a.id, b.id FROM words a JOIN words b ON a.latin = b.latin
SELECT id, old = 'apple', old = 'APPLE  ', old = 'äpple', old = 'strasse', old = '', old < 'apple', old >= 'a_', old IN ('ol', 'ÆRØ', 'a-B'), old LIKE 'a%', old LIKE '_PPLE', old LIKE 'ä%e', old LIKE 'a\_b', old LIKE '%ss%', old LIKE old FROM words
SELECT id FROM words ORDER BY old, id
SELECT MIN(id), COUNT(*), old FROM words GROUP BY old
SELECT a.id, b.id FROM words a JOIN words b ON a.old = b.old
SELECT id, bytes = 'apple', bytes = 'APPLE  ', bytes = 'äpple', bytes = 'strasse', bytes = '', bytes < 'apple', bytes >= 'a_', bytes IN ('ol', 'ÆRØ', 'a-B'), bytes LIKE 'a%', bytes LIKE '_PPLE', bytes LIKE 'ä%e', bytes LIKE 'a\_b', bytes LIKE '%ss%', bytes LIKE bytes FROM words
SELECT id FROM words ORDER BY bytes, id
SELECT MIN(id), COUNT(*), bytes FROM words GROUP BY bytes
SELECT a.id, b.id FROM words a JOIN words b ON a.bytes = b.bytes
SELECT id, fixed = 'apple', fixed = 'APPLE  ', fixed = 'äpple', fixed = 'strasse', fixed = '', fixed < 'apple', fixed >= 'a_', fixed IN ('ol', 'ÆRØ', 'a-B'), fixed LIKE 'a%', fixed LIKE '_PPLE', fixed LIKE 'ä%e', fixed LIKE 'a\_b', fixed LIKE '%ss%', fixed LIKE fixed FROM words
SELECT id FROM words ORDER BY fixed, id
SELECT MIN(id), COUNT(*), fixed FROM words GROUP BY fixed
SELECT a.id, b.id FROM words a JOIN words b ON a.fixed = b.fixed
SELECT id, body = 'apple', body = 'APPLE  ', body = 'äpple', body = 'strasse', body = '', body < 'apple', body >= 'a_', body IN ('ol', 'ÆRØ', 'a-B'), body LIKE 'a%', body LIKE '_PPLE', body LIKE 'ä%e', body LIKE 'a\_b', body LIKE '%ss%', body LIKE body FROM words
SELECT id FROM words ORDER BY body, id
SELECT MIN(id), COUNT(*), body FROM words GROUP BY body
SELECT a.id, b.id FROM words a JOIN words b ON a.body = b.body
SELECT a.id, b.id FROM words a JOIN words b ON a.plain = b.word OR a.latin = b.general OR a.exact = b.general OR a.old = b.unicode OR a.bytes = b.plain
SELECT COUNT(DISTINCT word), COUNT(DISTINCT general), COUNT(DISTINCT exact), COUNT(DISTINCT size, plain), MIN(word), MAX(word), MAX(general), MAX(latin), MAX(bytes), MIN(size), MAX(size), MAX(flags) FROM words
SELECT DISTINCT word FROM words ORDER BY word DESC
SELECT id FROM words ORDER BY size DESC, flags, id
SELECT id, word COLLATE utf8mb4_bin = 'apple', word = 'APPLE' COLLATE utf8mb4_general_ci, BINARY word = 'apple', word LIKE BINARY 'a%', word LIKE BINARY '__pple', plain LIKE 'a|%b' ESCAPE '|', plain LIKE 'a\\\\b', plain LIKE 'a\\b' ESCAPE '', plain NOT LIKE '%', id LIKE '1%' FROM words
SELECT 'a' = 'A', 'a' = 'a ', 'ß' = 'ss', 'ß' LIKE 'ss', 'ø' LIKE 'o', 'あ' = 'ア', _latin1'a' = 'A', _binary'a' = 'A', N'é' = 'E', _utf8mb4 x'c3a9' = 'e', NULL LIKE 'a', 'a' LIKE NULL
8.0+: SELECT id FROM words ORDER BY word COLLATE utf8mb4_0900_as_cs, id
8.0+: SELECT id, word COLLATE utf8mb4_0900_as_ci = 'APPLE', plain COLLATE utf8mb4_0900_as_ci = 'APPLE', word COLLATE utf8mb4_0900_as_cs = 'apple', word COLLATE utf8mb4_0900_bin > 'apple', word COLLATE utf8mb4_0900_as_ci LIKE 'ä%' FROM words
error: SELECT id FROM words WHERE general = unicode
refused: SELECT id FROM words ORDER BY word COLLATE utf8mb4_turkish_ci
SET collation_connection = 'utf8mb4_bin'
SELECT 'a' = 'A', 'a' = 'a ', COUNT(*) FROM words WHERE word = 'APPLE'
SET NAMES utf8mb4
SELECT a.id, b.id FROM signs a, signs b WHERE a.id % 7 = 0 ORDER BY a.sign, a.id, b.sign, b.id
SELECT id FROM signs ORDER BY sign COLLATE utf8mb4_general_ci, id
SELECT id FROM signs ORDER BY sign COLLATE utf8mb4_unicode_ci, id

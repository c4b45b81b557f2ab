-- One expression a line, after the names that it stands for. {text} is each of the four text columns in turn.
TRUE, FALSE, AND, OR, NOT | (small > 5 AND NOT n > 500000) OR (price > 100) = TRUE OR FALSE
XOR | small > 5 XOR n > 500000
IS TRUE, IS FALSE | (n > 9 IS TRUE) + (price IS FALSE)
IS NULL, ISNULL | ISNULL(n)
=, <=>, <> | (n = small) + (n <=> 7) + (price <> ratio)
=, <> | {text} = 'ubersicht 17'
=, <> | other_many = other_few
=, <> | digits = 100.5
=, <> | doc->'$.value' = 17
=, <> | status = 'PAID'
<, <=, >, >= | (at < '2024-01-20') + (day <= stamp) + (price > 10) + (span >= '10:00:00')
<, <=, >, >= | {text} < 'Overview'
<, <=, >, >= | doc->'$.price' > 1000
<, <=, >, >= | written > TIMESTAMP '2024-06-01 00:00:00'
IN | n IN (1, 2, 3, 500, 7000)
IN | {text} IN ('resume 1', 'Übersicht 17', 'blog post 3')
BETWEEN | stamp BETWEEN '2024-02-01' AND '2024-09-01'
BETWEEN | {text} BETWEEN 'c' AND 'q'
COLLATE | {text} COLLATE utf8mb4_bin = 'Blog post 3'
BINARY | BINARY {text} = 'Blog post 3'
LIKE | {text} LIKE 'res%'
LIKE | {text} LIKE '%ü_e%1%'
LIKE | body LIKE '%ticket 77%'
LIKE | other_many LIKE CONCAT(other_few, '%')
LIKE | bytes LIKE '%ab%'
+, -, * | n * small + big - id
+, -, * | price * small - price + 1.5
+, -, * | ratio * n + digits
+, -, * | status + flags
+, -, * | at + 0
/ | n / small
/ | price / (1 + price)
/ | ratio / small
MOD | big % small + price % 7
DIV | big DIV small
DIV | price DIV 2.5
&, |, ^, ~ | (n & 255 | small) ^ ~big
<<, >> | n << small >> 3
BIT_COUNT | BIT_COUNT(big)
CASE | CASE small WHEN 1 THEN price WHEN 2 THEN 0 ELSE n END
CASE | CASE {text} WHEN 'resume 1' THEN 'a' WHEN 'übersicht 2' THEN 'b' ELSE 'c' END
IF | IF(small > 10, other_many, body)
COALESCE, IFNULL, ANY_VALUE | COALESCE(n, small) + IFNULL(n, 0) + ANY_VALUE(id)
NULLIF | NULLIF({text}, 'resume 1')
INTERVAL | INTERVAL(n, 10, 1000, 100000)
GREATEST, LEAST | GREATEST(n, price) + LEAST(small, 9)
GREATEST, LEAST | GREATEST({text}, 'Overview')
CAST | CAST(n AS CHAR)
CAST | CAST(price AS CHAR)
CAST | CAST(ratio AS CHAR)
CAST | CAST(at AS CHAR)
CAST | CAST(span AS CHAR)
CAST | CAST(digits AS SIGNED)
CAST | CAST(digits AS DECIMAL(12,2))
CAST | CAST(digits AS DOUBLE)
CAST | CAST(ratio AS DECIMAL(12,4))
CAST | CAST(price AS UNSIGNED)
CAST | CAST(written AS DATETIME)
CAST | CAST(moment AS DATETIME)
CAST | CAST(moment AS TIME)
CAST | CAST(at AS YEAR)
CAST | CAST(doc->'$.value' AS UNSIGNED)
CAST | CAST(doc->>'$.price' AS DECIMAL(10,2))
CAST | CAST(CONCAT('[', id, ', "a"]') AS JSON)
CONVERT | CONVERT({text} USING latin1)
CONCAT | CONCAT({text}, ' ', id)
CONCAT | CONCAT(body, '!')
CONCAT_WS | CONCAT_WS('-', {text}, n, day)
LENGTH, OCTET_LENGTH, BIT_LENGTH | LENGTH({text}) + BIT_LENGTH(bytes)
CHAR_LENGTH, CHARACTER_LENGTH | CHAR_LENGTH({text})
UPPER, UCASE | UPPER({text})
LOWER, LCASE | LOWER({text})
LOWER, LCASE | LOWER(body)
LEFT, RIGHT | LEFT({text}, 5)
LEFT, RIGHT | RIGHT({text}, small)
LEFT, RIGHT | LEFT(bytes, 4)
SUBSTRING, SUBSTR, MID | SUBSTRING({text}, 3, 8)
SUBSTRING, SUBSTR, MID | SUBSTRING(body, -small)
TRIM, LTRIM, RTRIM | TRIM({text})
TRIM, LTRIM, RTRIM | TRIM(LEADING 'Blog ' FROM {text})
REPLACE | REPLACE({text}, 'e', 'ee')
REPLACE | REPLACE(body, 'team', 'group')
INSERT | INSERT({text}, 3, 2, '--')
LPAD, RPAD | LPAD({text}, 30, '.')
LPAD, RPAD | LPAD(id, 10, '0')
REPEAT, SPACE | REPEAT({text}, 3)
REPEAT, SPACE | SPACE(small)
REVERSE | REVERSE({text})
QUOTE | QUOTE({text})
ELT | ELT(1 + small % 3, 'one', other_few, 'three')
MAKE_SET | MAKE_SET(small, 'a', 'b', 'c', 'd')
LOCATE, INSTR | LOCATE('st', {text})
LOCATE, INSTR | LOCATE('/', {text}, 5)
SUBSTRING_INDEX | SUBSTRING_INDEX({text}, ' ', 1)
SUBSTRING_INDEX | SUBSTRING_INDEX(SUBSTRING_INDEX({text}, ' ', 2), ' ', -1)
FIND_IN_SET | FIND_IN_SET('pricing', {text})
FIND_IN_SET | FIND_IN_SET('app', flags)
FIELD | FIELD({text}, 'resume 1', 'übersicht 2', 'Blog post 3')
STRCMP | STRCMP({text}, 'Overview')
ABS, SIGN | ABS(price - 100) + SIGN(n - 500)
FLOOR, CEILING, CEIL | FLOOR(price) + CEIL(ratio * 100)
FLOOR, CEILING, CEIL | FLOOR(n / 100)
ROUND, TRUNCATE | ROUND(price, 1) + TRUNCATE(price, 0) + ROUND(n, -2)
ROUND, TRUNCATE | ROUND(ratio, 2)
FORMAT | FORMAT(price, 1)
FORMAT | FORMAT(ratio * n, 2)
SQRT | SQRT(n)
LN, LOG10, LOG, LOG2 | ROUND(LN(n) + LOG10(price) + LOG2(id) + LOG(3, id), 6)
EXP, POWER, POW | ROUND(EXP(ratio) + POW(ratio, 3), 6)
SIN, COS, TAN, COT | ROUND(SIN(ratio) + COS(ratio) + TAN(ratio) + COT(ratio), 6)
ASIN, ACOS, ATAN, ATAN2 | ROUND(ASIN(ratio) + ACOS(ratio) + ATAN2(ratio, small), 6)
DEGREES, RADIANS, PI | DEGREES(ratio) + RADIANS(n) * PI()
RAND | RAND() < 2
YEAR, QUARTER, MONTH, DAY, DAYOFMONTH | YEAR(at) + QUARTER(day) + MONTH(stamp) + DAY(moment)
YEAR, QUARTER, MONTH, DAY, DAYOFMONTH | MONTH(written)
HOUR, MINUTE, SECOND, MICROSECOND | HOUR(at) + MINUTE(span) + SECOND(stamp) + MICROSECOND(moment)
HOUR, MINUTE, SECOND, MICROSECOND | HOUR(written)
EXTRACT | EXTRACT(YEAR_MONTH FROM at) + EXTRACT(DAY_SECOND FROM moment)
DAYOFWEEK, WEEKDAY, DAYOFYEAR | DAYOFWEEK(at) + WEEKDAY(day) + DAYOFYEAR(stamp)
DAYNAME, MONTHNAME | CONCAT(DAYNAME(at), MONTHNAME(day))
WEEK, WEEKOFYEAR, YEARWEEK | WEEK(at) + WEEKOFYEAR(day) + YEARWEEK(stamp, 1)
TO_DAYS, TO_SECONDS, TIME_TO_SEC | TO_DAYS(day) + TO_SECONDS(at) + TIME_TO_SEC(span)
DATE_ADD, DATE_SUB, TIMESTAMPADD | at + INTERVAL small MONTH
DATE_ADD, DATE_SUB, TIMESTAMPADD | day - INTERVAL WEEKDAY(day) DAY
DATE_ADD, DATE_SUB, TIMESTAMPADD | written + INTERVAL 1 HOUR
DATE_ADD, DATE_SUB, TIMESTAMPADD | at + INTERVAL ratio SECOND
DATEDIFF | DATEDIFF(at, day)
TIMESTAMPDIFF | TIMESTAMPDIFF(MINUTE, at, stamp)
TIMESTAMPDIFF | TIMESTAMPDIFF(MONTH, day, at)
TIMEDIFF | TIMEDIFF(at, stamp)
ADDTIME, SUBTIME | ADDTIME(at, span)
LAST_DAY | LAST_DAY(at)
PERIOD_ADD, PERIOD_DIFF | PERIOD_DIFF(PERIOD_ADD(202401, small), 202001)
DATE | DATE(stamp)
DATE | DATE(written)
TIME | TIME(at)
TIMESTAMP | TIMESTAMP(day, span)
MAKEDATE | MAKEDATE(2000 + small, small)
MAKETIME | MAKETIME(small, small, small)
FROM_DAYS | FROM_DAYS(730000 + small)
SEC_TO_TIME | SEC_TO_TIME(n)
DATE_FORMAT, GET_FORMAT | DATE_FORMAT(moment, GET_FORMAT(DATETIME, 'ISO'))
DATE_FORMAT | DATE_FORMAT(at, '%Y-%m')
DATE_FORMAT | DATE_FORMAT(moment, '%W %D %M %u %H:%i')
DATE_FORMAT | DATE_FORMAT(written, '%d.%m.%Y')
TIME_FORMAT | TIME_FORMAT(span, '%H:%i')
STR_TO_DATE | STR_TO_DATE(written, '%Y-%m-%d %H:%i:%s')
NOW, CURRENT_TIMESTAMP, LOCALTIME, LOCALTIMESTAMP, UTC_TIMESTAMP, SYSDATE | (at < NOW()) + (at < SYSDATE())
CURDATE, CURRENT_DATE, UTC_DATE, CURTIME, CURRENT_TIME, UTC_TIME | (day < CURDATE()) + (span + INTERVAL 24 HOUR > CURTIME())
UNIX_TIMESTAMP | UNIX_TIMESTAMP(at) + UNIX_TIMESTAMP(stamp)
UNIX_TIMESTAMP | UNIX_TIMESTAMP(moment) DIV 3600
FROM_UNIXTIME | FROM_UNIXTIME(big % 2000000000)
FROM_UNIXTIME | FROM_UNIXTIME(big % 2000000000000 / 1000)
CONVERT_TZ | CONVERT_TZ(at, '+00:00', '+09:00')
CONVERT_TZ | CONVERT_TZ(at, '+00:00', zone)
REGEXP_LIKE | {text} REGEXP '(post|plans) [0-9]+'
REGEXP_LIKE | {text} REGEXP '^[a-zü]+\\s\\d'
REGEXP_SUBSTR | REGEXP_SUBSTR({text}, '[0-9]+')
REGEXP_INSTR | REGEXP_INSTR({text}, '[0-9]+')
REGEXP_REPLACE | REGEXP_REPLACE({text}, '[0-9]+', '#')
SHA2 | SHA2({text}, 256)
SHA2 | SHA2(other_many, 512)
CRC32 | CRC32({text})
CRC32 | CRC32(id)
HEX, UNHEX | UNHEX(HEX({text}))
HEX, UNHEX | HEX(big)
TO_BASE64, FROM_BASE64 | FROM_BASE64(TO_BASE64({text}))
ASCII, ORD | ASCII({text}) + ORD({text})
CHAR | CHAR(64 + small, 65 USING utf8mb4)
CONV, BIN, OCT | CONV(big, 10, 36)
CONV, BIN, OCT | BIN(n)
INET_ATON, IS_IPV4 | INET_ATON(ip) + IS_IPV4(ip)
INET_NTOA | INET_NTOA(big % 4294967296)
IS_UUID | IS_UUID(uuid)
UUID_TO_BIN | UUID_TO_BIN(uuid, 1)
BIN_TO_UUID | BIN_TO_UUID(bytes)
JSON_EXTRACT | doc->'$.from.visit'
JSON_EXTRACT | doc->'$.tags[*]'
JSON_EXTRACT | doc->'$.price' * 2
JSON_UNQUOTE | doc->>'$.name'
JSON_VALUE | JSON_VALUE(doc, '$.from.page')
JSON_VALUE | JSON_VALUE(doc, '$.price' RETURNING DECIMAL(10,2))
JSON_SEARCH | JSON_SEARCH(doc, 'one', 'Blog%')
JSON_KEYS | JSON_KEYS(doc)
JSON_LENGTH | JSON_LENGTH(doc, '$.tags')
JSON_DEPTH | JSON_DEPTH(doc)
JSON_CONTAINS | JSON_CONTAINS(doc, '3', '$.tags')
JSON_CONTAINS | JSON_CONTAINS(doc, '{"value": 17}')
JSON_CONTAINS_PATH | JSON_CONTAINS_PATH(doc, 'all', '$.from.page', '$.none')
JSON_OVERLAPS | JSON_OVERLAPS(doc->'$.tags', '[1, 9]')
MEMBER OF | small MEMBER OF (doc->'$.tags')
JSON_TYPE | JSON_TYPE(doc->'$.from')
JSON_VALID | JSON_VALID(digits) + JSON_VALID(other_many)
JSON_PRETTY | JSON_PRETTY(doc)
JSON_ARRAY | JSON_ARRAY(id, other_many, day)
JSON_OBJECT | JSON_OBJECT('id', id, 'name', other_many, 'ratio', ratio)
JSON_QUOTE | JSON_QUOTE({text})
JSON_SET, JSON_INSERT, JSON_REPLACE | JSON_SET(doc, '$.value', id, '$.seen', TRUE)
JSON_ARRAY_APPEND, JSON_ARRAY_INSERT | JSON_ARRAY_APPEND(doc, '$.tags', id)
JSON_REMOVE | JSON_REMOVE(doc, '$.from')
JSON_MERGE_PRESERVE, JSON_MERGE | JSON_MERGE_PRESERVE(doc, '{"tags": "old"}')
JSON_MERGE_PATCH | JSON_MERGE_PATCH(doc, '{"from": null}')
DATABASE, SCHEMA, USER, SESSION_USER, SYSTEM_USER, CURRENT_USER, VERSION | ascii_few IN (DATABASE(), USER(), VERSION())
CONNECTION_ID, LAST_INSERT_ID, ROW_COUNT, FOUND_ROWS | big = CONNECTION_ID()
COLLATION, CHARSET | CONCAT(COLLATION(other_few), CHARSET(bytes), id)
INET6_ATON, INET6_NTOA, IS_IPV6 | INET6_NTOA(INET6_ATON(ip))
INET6_ATON, INET6_NTOA, IS_IPV6 | INET6_NTOA(bytes)
IS_IPV4_COMPAT, IS_IPV4_MAPPED | IS_IPV4_MAPPED(bytes)
UUID | LENGTH(UUID())
FORMAT_BYTES, FORMAT_PICO_TIME | FORMAT_BYTES(big)
EXPORT_SET | EXPORT_SET(n, 'y', 'n', '', 8)
SOUNDEX | SOUNDEX({text})
AES_ENCRYPT, AES_DECRYPT | AES_DECRYPT(AES_ENCRYPT(other_many, 'key'), 'key')
UNCOMPRESS, UNCOMPRESSED_LENGTH | UNCOMPRESSED_LENGTH(bytes)
COERCIBILITY | COERCIBILITY(body) + id
ADDTIME, SUBTIME | ADDTIME(written, '1:30')
ROUND, TRUNCATE | ROUND(price, small % 3)
&, |, ^, ~ | bytes & ~bytes

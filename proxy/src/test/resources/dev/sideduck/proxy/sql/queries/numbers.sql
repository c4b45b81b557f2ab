SELECT id, ABS(i), ABS(ti), ABS(bu), ABS(d2), ABS(f), ABS(db), ABS(fixed), ABS(d2 / 3), ABS('-1x'), ABS(NULL), ABS(z), ABS(y), ABS(i > 0), SIGN(i), SIGN(frac), SIGN(db), SIGN(wide), SIGN('x') FROM numbers
SELECT id, FLOOR(i), CEIL(bu), FLOOR(d2), CEIL(d6), FLOOR(frac), CEIL(frac), FLOOR(d0), FLOOR(f), CEIL(db), FLOOR(fixed), FLOOR(i / 7), CEIL('1.5'), FLOOR(NULL), CEIL(-0.5e0), FLOOR(y), CEIL(9.9) FROM numbers
SELECT id, ROUND(i), ROUND(i, 2), ROUND(i, -1), ROUND(iu, -3), ROUND(d2), ROUND(d2, 1), ROUND(d2, 4), ROUND(d2, -1), ROUND(frac, 2), ROUND(frac), ROUND(d6, 3), ROUND(d0, -2), ROUND(d2 / 3, 2), ROUND(d2 / 3, 8), ROUND(9.99, 1), ROUND(NULL), ROUND(i > 0), ROUND(d2, '1'), ROUND(i, -20) FROM numbers
SELECT id, ROUND(f), ROUND(f, 2), ROUND(db), ROUND(db, 7), ROUND(db, 20), ROUND(db, -2), ROUND(fixed, 1), ROUND('2.5'), ROUND(-0.4e0), ROUND(1.005e0, 2), TRUNCATE(db, 1), TRUNCATE(f, -1), TRUNCATE(fixed, 0) FROM numbers
SELECT id, TRUNCATE(i, -1), TRUNCATE(bu, -2), TRUNCATE(i, 1), TRUNCATE(d2, 1), TRUNCATE(d2, 0), TRUNCATE(d6, -2), TRUNCATE(frac, 2), TRUNCATE(d2, 5), TRUNCATE(d2 / 3, 5) FROM numbers
SELECT id, FORMAT(i, 0), FORMAT(bu, 2), FORMAT(d2, 1), FORMAT(d6, 8), FORMAT(frac, 0), FORMAT(wide, 2), FORMAT(f, 2), FORMAT(fixed, 0), FORMAT(d2, -1), FORMAT('1234.5', 0), FORMAT(NULL, 1), FORMAT(d2 / 3, 8), FORMAT(-0.001, 1), FORMAT(-0.001e0, 1), FORMAT(i, 1, 'en_US') FROM numbers
SELECT id, SQRT(d2), LN(i), LOG(d6), LOG2(iu), LOG10(db), LOG(2, i), LOG(i, 8), EXP(frac), POW(d2, 2), POWER(2, ti), SIN(d2), COS(i), TAN(frac), COT(id), ASIN(d2), ACOS(frac), ATAN(db), ATAN2(i, d2), DEGREES(d2), RADIANS(i), PI(), PI() * 2, PI() + 0e0, RAND() < 1 FROM numbers
error: SELECT EXP(1000)
error: SELECT POW(-8, 0.5)
error: SELECT POW(0, -1)
8.0+: SELECT id, ROUND(d6, id), ROUND(db, id), ROUND(i, -id), TRUNCATE(d6, id - 3), TRUNCATE(f, id), ROUND(db, NULL), COALESCE(b, 0), INTERVAL(id, 1, 2, 3, 3.5, 5, 6, 7, 8, 9) FROM numbers
8.0+: SELECT id, FORMAT_BYTES(bi), FORMAT_BYTES(db), FORMAT_BYTES(iu), FORMAT_PICO_TIME(bi), FORMAT_PICO_TIME(i), FORMAT_PICO_TIME(ti), EXPORT_SET(bu, 'a', 'b', '', ti), EXPORT_SET(i, '1', '0') FROM numbers
SELECT id, i DIV 0.3, d6 DIV d2, d2 DIV 2, d6 DIV -7, d6 / d2, bi / 7, d0 / 3, d2 / d2, HEX(bi), HEX(bu), BIN(bi), BIN(ti), CONV(bu, 10, 36), CONV(bi, -10, -7) FROM numbers
8.0+: SELECT CAST(SUM(DISTINCT CAST(FLOOR(id * (1000000 * 1.0)) AS DECIMAL(65,0)) + h) - SUM(DISTINCT h) AS DOUBLE) / (1000000 * 1.0) FROM (SELECT id, CAST(CONV(SUBSTR(SHA2(id, 256), 1, 16), 16, 10) AS DECIMAL(65,0)) * 18446744073709551616 + CAST(CONV(SUBSTR(SHA2(id, 256), 17, 16), 16, 10) AS DECIMAL(65,0)) AS h FROM numbers) t
SELECT id, CAST(wide AS DECIMAL(65,2)), CAST(huge AS DECIMAL(60,0)) + 1, CAST(CONCAT(d0, '00000000000000000000') AS DECIMAL(65,0)) FROM numbers
SELECT id, d6 = '1.000001', d0 = '-9999999999999999999999999', d0 > '-9999999999999999999999998', bi = '9007199254740992' FROM numbers
SELECT id, FLOOR(i / 7), FLOOR(bi / 1000), FLOOR(d2 / 2), FLOOR(d6 / 3), FLOOR(bu / 10), FLOOR((86393 + id) / 86400), FLOOR((86399.993 + id * 0.001) / 86400), FLOOR((19992 + id) / 20000), FLOOR((19991 + id) / 19999) FROM numbers

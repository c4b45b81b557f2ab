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
refused: SELECT ROUND(d2, id) FROM numbers

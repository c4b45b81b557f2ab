SELECT 1, -1, 1.50, .5, 1e0, 1.5E-7, 'a' 'b', "it's", NULL, TRUE, 0x41, x'', b'1000001', 18446744073709551615, 18446744073709551616, -9223372036854775808
SELECT 1 + 2 * 3, (1 + 2) * 3, 7 DIV 2, -7 DIV 2, 7 % -3, -7 MOD 3, 2 ^ 3 * 2, 1 | 2 & 4, 1 << 2 + 1, - - 1, 1--1, !0 + 1, NOT 0 + 1
SELECT 2/3, 2/3*100, 1/32, -1/32, 1/0, 1 DIV 0, 1 % 0, 1.0/0, 1e0/0, 2.00000/3, (1/3)/(1/7), 1/3+1/3+1/3, 2/3 = 0.6667, 2/3 + 0e0
SELECT 0x41 + 1, b'11' * 2, '1' + '2', '12abc' * 2, 'abc' + 1, '1e3' - 1, NULL + 1, -NULL, -'3', TRUE + TRUE
SELECT id, ti + ti, ti * ti, tu * tu, si * 1000, i + i, i * i, iu + 1, iu * 2, bi - 1, -ti, -i, -bi, -iu FROM numbers
SELECT id, d2 + i, d2 - d6, d2 * d2, d2 * d6, d6 * d6, d0 + d2, d0 * 2, frac * frac, -d2, bu + 0.5, bi * 1.5, 1 - frac FROM numbers
SELECT id, i / 3, d2 / 7, d2 / d6, d6 / d2, i / ti, d0 / 3, frac / 7, bu / 3, 1 / d2, d2 / 7 * 100, (d2 / 7) / 3, d6 / 0.7 FROM numbers
SELECT id, i DIV 3, i DIV ti, d2 DIV 0.3, iu DIV 2, bu DIV 2, i % 3, i % ti, d2 % 0.3, d6 % d2, bu % 10, i % tu, db % 7, fixed DIV 0.1 FROM numbers
SELECT id, ti + 0e0, bu + 0e0, d2 + 0e0, d6 + 0e0, d0 + 0e0, wide + 0e0, huge + 0e0, f + 0e0, db + 0e0, fixed + 0e0, y + 0e0, b + 0e0, z + 0e0 FROM numbers
SELECT id, f * 2, db / 3, fixed + 1, fixed * fixed, fixed / 3, fixed + d6, -fixed, -f, y + 1, b + 1, z + 1, b + 0 FROM numbers
SELECT id, ti & 15, i | 1, bi ^ bu, ~i, ~bu, i << 3, bu >> 60, i >> 1, 1 << 64, 1 << ti, d2 & 255, BIT_COUNT(i), BIT_COUNT(bu) FROM numbers
SELECT id, plain + 0, word * 1, size + 0, flags + 0, bytes + 0, doc + 0 FROM words
8.0+: SELECT id, plain | 0 FROM words
SELECT id, d + 0, dt + 0, dt6 + 0, ts + 0, t + 0, t6 + 0, dt - d, odd + 0, d + 0e0, t6 + 0e0 FROM moments
SELECT id, d + 0, dt + 0, ts + 0 FROM zeros
SELECT * FROM numbers
SELECT * FROM words
SELECT * FROM moments
SELECT * FROM zeros
SELECT id, wide + 1, wide * 2, huge + 1 FROM numbers WHERE id <> 2
SELECT id, wide - 1, wide * 2, huge + huge, -wide, wide % 0.7 FROM numbers
8.0+: SELECT id, wide / 3, wide * ti / 7000, wide * frac + 1 FROM numbers
error: SELECT iu - 2 FROM numbers
error: SELECT bu + 1 FROM numbers
error: SELECT bi * bi FROM numbers
error: SELECT db * db FROM numbers
SET div_precision_increment = 9
SELECT id, i / 7, d2 / 7, d6 / 7 FROM numbers
SET div_precision_increment = 0
SELECT id, i / 7, d2 / 7, d6 / 7 FROM numbers
SET div_precision_increment = 4, sql_mode = 'NO_UNSIGNED_SUBTRACTION,HIGH_NOT_PRECEDENCE'
SELECT id, iu - 2, NOT 1 BETWEEN -5 AND 5 FROM numbers
SET sql_mode = DEFAULT
SELECT id, IFNULL(NULL / d2, 7), IFNULL(100.0 * NULL, i), (d6 / d6) % bu, d0 % (d6 / 7) FROM numbers

package dev.sideduck.proxy.sql;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HexFormat;

/** A typed constant: a parameter, a variable's value or a cell of a virtual table. Equal values are equal objects. */
public sealed interface Value {
    Value NULL = new Null();

    static Value of(long number) {
        return new Int(BigInteger.valueOf(number), false);
    }

    static Value of(String text) {
        return new Text(text);
    }

    static Value of(byte[] bytes) {
        return new Bytes(HexFormat.of().formatHex(bytes));
    }

    /** SQL NULL. */
    record Null() implements Value {}

    /** A BIGINT or BIGINT UNSIGNED. */
    record Int(BigInteger value, boolean unsigned) implements Value {}

    /** A DECIMAL. */
    record Decimal(BigDecimal value) implements Value {}

    /** A DOUBLE. */
    record Real(double value) implements Value {}

    /** A character string. */
    record Text(String value) implements Value {}

    /** A binary string, as lower-case hex digits. */
    record Bytes(String hex) implements Value {
        public byte[] bytes() {
            return HexFormat.of().parseHex(hex);
        }
    }

    /** A DATE, as {@code 2024-02-29}. */
    record Date(String text) implements Value {}

    /** A DATETIME, as {@code 2024-02-29 12:00:00}, with up to six digits of fraction. */
    record DateTime(String text) implements Value {}

    /** A TIME, as {@code -100:00:00}, with up to six digits of fraction. */
    record Time(String text) implements Value {}
}

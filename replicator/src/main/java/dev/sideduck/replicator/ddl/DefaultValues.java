package dev.sideduck.replicator.ddl;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.schema.ColumnType.Size;
import dev.sideduck.mysql.schema.SqlText;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Converts a literal to a column's type as the server does, or gives nothing where the result is not certain. */
record DefaultValues(LoggedSession session) {
    private static final Pattern DECIMAL = Pattern.compile("[+-]?(\\d{1,80}\\.?\\d{0,80}|\\.\\d{1,80})");
    private static final Set<String> PLAIN_JSON = Set.of("{}", "[]", "null");

    Optional<String> convert(Literal literal, ColumnType type) {
        if (type instanceof ColumnType.Int) {
            return whole(literal).map(BigInteger::toString).or(() -> rounded(literal, 0));
        }
        if (type instanceof ColumnType.Bit) {
            return whole(literal)
                    .or(() -> literal instanceof Literal.Numeral number
                            ? Optional.of(number.value())
                                    .filter(n -> n.scale() == 0)
                                    .map(BigDecimal::toBigInteger)
                            : Optional.empty())
                    .filter(number -> number.signum() >= 0)
                    .map(BigInteger::toString);
        }
        if (type instanceof ColumnType.Decimal decimal) {
            return rounded(literal, decimal.scale());
        }
        if (type instanceof ColumnType.Floating floating) {
            return number(literal)
                    .filter(value -> value.signum() == 0 || !session.mayBeWrittenByServer() || isExactlyShown(floating))
                    .map(value -> SqlText.floating(toScale(value.doubleValue(), floating.scale()), floating));
        }
        if (type instanceof ColumnType.Text text) {
            return characters(literal, text.collation())
                    .map(value -> text.size() == Size.FIXED ? trimEnd(value) : value)
                    .filter(value -> value.codePointCount(0, value.length()) <= text.length());
        }
        if (type instanceof ColumnType.Binary binary) {
            return hex(literal).map(digits -> padded(digits, binary));
        }
        if (type instanceof ColumnType.Labelled labelled) {
            return literal instanceof Literal.Chars
                    ? characters(literal, labelled.collation()).flatMap(value -> labels(trimEnd(value), labelled))
                    : Optional.empty();
        }
        if (type instanceof ColumnType.Json) {
            return literal instanceof Literal.Chars chars
                    ? Optional.of(chars.text()).filter(PLAIN_JSON::contains)
                    : Optional.empty();
        }
        return TemporalConstants.convert(literal, type, session);
    }

    /** What existing rows get in a new NOT NULL column that has no default. */
    Optional<String> implicit(ColumnType type) {
        if (type instanceof ColumnType.Enumeration enumeration) {
            return Optional.of(enumeration.labels().get(0));
        }
        if (type instanceof ColumnType.Json) {
            return Optional.of("null");
        }
        if (type instanceof ColumnType.Binary binary) {
            return Optional.of(padded("", binary));
        }
        return type instanceof ColumnType.Text || type instanceof ColumnType.LabelSet
                ? Optional.of("")
                : convert(new Literal.Numeral(BigDecimal.ZERO, false), type);
    }

    static String trimEnd(String text) {
        int end = text.length();
        while (end > 0 && text.charAt(end - 1) == ' ') {
            end--;
        }
        return text.substring(0, end);
    }

    private static Optional<BigInteger> whole(Literal literal) {
        return literal instanceof Literal.Bytes bytes
                ? Optional.of(new BigInteger("0" + bytes.hex(), 16))
                : Optional.empty();
    }

    private static Optional<BigDecimal> number(Literal literal) {
        if (literal instanceof Literal.Chars chars
                && DECIMAL.matcher(chars.text()).matches()) {
            return Optional.of(new BigDecimal(chars.text()));
        }
        return literal instanceof Literal.Numeral number ? Optional.of(number.value()) : Optional.empty();
    }

    private static Optional<String> rounded(Literal literal, int scale) {
        return literal instanceof Literal.Numeral number && number.approximate()
                ? Optional.empty()
                : number(literal)
                        .map(value ->
                                value.setScale(scale, RoundingMode.HALF_UP).toPlainString());
    }

    private static boolean isExactlyShown(ColumnType.Floating type) {
        return type.bytes() == 8 || type.scale() != ColumnType.UNSPECIFIED;
    }

    /** The server's own arithmetic, whose last bit can differ from that of the number as written. */
    private static double toScale(double value, int scale) {
        if (scale == ColumnType.UNSPECIFIED) {
            return value;
        }
        double unit = BigDecimal.TEN.pow(scale).doubleValue();
        return Math.floor(value) + Math.rint((value - Math.floor(value)) * unit) / unit;
    }

    private Optional<String> characters(Literal literal, Collation collation) {
        if (literal instanceof Literal.Chars chars) {
            boolean garbled = session.mayBeWrittenByServer() && chars.text().contains("?");
            return Optional.of(chars.text()).filter(unused -> !garbled && session.arrivesIntact(chars, collation));
        }
        return literal instanceof Literal.Numeral number
                        && !number.approximate()
                        && number.value().scale() == 0
                ? Optional.of(number.value().toPlainString())
                : Optional.empty();
    }

    private Optional<String> hex(Literal literal) {
        return literal instanceof Literal.Bytes bytes
                ? Optional.of(bytes.hex())
                : characters(literal, Collation.BINARY)
                        .map(ascii -> HexFormat.of().withUpperCase().formatHex(ascii.getBytes(US_ASCII)));
    }

    private static String padded(String hex, ColumnType.Binary type) {
        return type.size() == Size.FIXED ? hex + "0".repeat(Math.max(0, (int) type.length() * 2 - hex.length())) : hex;
    }

    private static Optional<String> labels(String value, ColumnType.Labelled type) {
        boolean set = type instanceof ColumnType.LabelSet;
        if (set && value.isEmpty()) {
            return Optional.of("");
        }
        boolean ignoresCase = type.collation().name().endsWith("_ci");
        Set<Integer> indexes = new TreeSet<>();
        for (String member : set ? List.of(value.split(",", -1)) : List.of(value)) {
            indexes.add(IntStream.range(0, type.labels().size())
                    .filter(i -> ignoresCase
                            ? type.labels().get(i).equalsIgnoreCase(member)
                            : type.labels().get(i).equals(member))
                    .findFirst()
                    .orElse(-1));
        }
        return indexes.contains(-1)
                ? Optional.empty()
                : Optional.of(indexes.stream().map(type.labels()::get).collect(Collectors.joining(",")));
    }
}

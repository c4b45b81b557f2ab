package dev.sideduck.proxy.sql.function;

import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.BIGINT;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.BOOLEAN;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.VARCHAR;

import dev.sideduck.mysql.collation.Collator;
import dev.sideduck.mysql.collation.LikePattern;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.sql.expr.Arguments;
import dev.sideduck.proxy.sql.expr.ByteTexts;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.JavaFunction;
import dev.sideduck.proxy.sql.expr.Letters;
import dev.sideduck.proxy.sql.expr.Literals;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.expr.Strings;
import dev.sideduck.proxy.sql.expr.Widths;
import dev.sideduck.replicator.DuckSql;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** LIKE, which compares character by character under the operands' collation, and never pads. */
public final class PatternOperators {

    private static final JavaFunction LIKE = JavaFunction.of(
                    "like",
                    BOOLEAN,
                    List.of(VARCHAR, VARCHAR, BIGINT, BIGINT),
                    in -> matches(in, in.bytes(0), text -> text, Collator.byId(in.integer(3))))
            .streaming();
    private static final JavaFunction LIKE_BYTES = JavaFunction.of(
            "like_bytes",
            BOOLEAN,
            List.of(VARCHAR, VARCHAR, BIGINT),
            in -> matches(in, ByteTexts.fromHex(in.bytes(0)), PatternOperators::bytewise, null));

    public static final Family FAMILY = new Family(
            "Patterns",
            List.of(SqlFunction.of("LIKE", 2, 3, call -> Expr.bool(like(call), call.anyNullable()))
                    .limitedBy("ESCAPE takes a constant ASCII character other than % and _.")),
            List.of(LIKE, LIKE_BYTES));

    private PatternOperators() {}

    private static String like(Call call) {
        Strings.Common common = Strings.comparable(List.of(call.string(0), call.string(1)));
        int escape = escape(call);
        if (common.isBinary()) {
            return likeBytes(call.string(0), Strings.toBytes(call.string(1)), escape);
        }
        Expr subject = common.convert(call.string(0));
        Expr pattern = common.convert(call.string(1));
        Collator collator = Collator.of(common.collation());
        if (!(pattern.constant() instanceof Value.Text constant) || !(collator.isExact() || pattern.ascii())) {
            return LIKE.call(subject, pattern, escape, collator.id());
        }
        String normalized = new LikePattern(constant.value(), escape).normalized();
        return collator.isExact() || (subject.ascii() && subject.width() <= Widths.SHORT)
                ? plain(subject, normalized, collator.ignoresCase())
                : LIKE.call(subject, pattern, escape, collator.id());
    }

    private static boolean matches(
            Arguments in, byte[] text, UnaryOperator<String> decoder, @Nullable Collator collator) {
        return in.parsed(
                        1,
                        LikePattern.Collated.class,
                        pattern -> new LikePattern(decoder.apply(pattern), (int) in.integer(2)).under(collator))
                .matches(text, in::checkInterrupt);
    }

    private static String likeBytes(Expr subject, Expr pattern, int escape) {
        if (subject.collation().charset().startsWith("utf8") && pattern.constant() instanceof Value.Bytes bytes) {
            String text = bytewise(bytes.hex());
            LikePattern parsed = new LikePattern(text, escape);
            if (Literals.isPlainAscii(text) && (subject.ascii() || !parsed.countsCharacters())) {
                return plain(subject, parsed.normalized(), false);
            }
        }
        return LIKE_BYTES.call(Strings.hex(Strings.toBytes(subject)), Strings.hex(pattern), escape);
    }

    /** DuckDB has fast forms of LIKE only where there is no ESCAPE. */
    private static String plain(Expr subject, String pattern, boolean ignoreCase) {
        Letters letters = Letters.cheapest(List.of(subject));
        String lower = pattern.toLowerCase(Locale.ROOT);
        String upper = pattern.toUpperCase(Locale.ROOT);
        boolean fold = ignoreCase && !lower.equals(upper);
        return Sql.infix(
                fold ? letters.fold(subject) : subject.sql(),
                "LIKE",
                DuckSql.string(!fold ? pattern : letters == Letters.UPPER ? upper : lower)
                        + (pattern.contains("\\") ? " ESCAPE '\\'" : ""));
    }

    private static int escape(Call call) {
        boolean backslashes = !call.settings().sqlMode().has("NO_BACKSLASH_ESCAPES");
        if (call.size() == 2) {
            return backslashes || call.settings().mariaDb() ? '\\' : LikePattern.NO_ESCAPE;
        }
        if (call.argument(2).constant() instanceof Value.Text text
                && text.value().matches("[\\x01-\\x7f&&[^%_]]?")) {
            boolean defaults = backslashes && call.settings().isOlderOrMariaDb();
            // To MySQL an empty escape is the character NUL.
            return !text.value().isEmpty() ? text.value().charAt(0) : defaults ? '\\' : 0;
        }
        throw call.refusal("with this ESCAPE");
    }

    private static String bytewise(String hex) {
        return new String(HexFormat.of().parseHex(hex), StandardCharsets.ISO_8859_1);
    }
}

package dev.sideduck.proxy.sql.function.string;

import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.BOOLEAN;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.VARCHAR;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.JavaFunction;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.function.Call;
import java.util.List;

/** UPPER and LOWER. Each collation has the case pairs of its own version of Unicode, so only those of all are used. */
final class LetterCase {
    static final String LIMITS = "Letters that got their other case after Unicode 3 are refused.";
    static final JavaFunction CHANGE = JavaFunction.of(
            "change_case",
            VARCHAR,
            List.of(VARCHAR, BOOLEAN, BOOLEAN),
            in -> change(in.text(0), in.bool(1), in.bool(2)));

    /** First and last code points. */
    private static final int[] SETTLED = {
        0, 0x17F, 0x1A0, 0x1A1, 0x1AF, 0x1B0, 0x1CD, 0x1DC, 0x1DE, 0x1EF, 0x1F8, 0x21F, 0x259, 0x259, 0x18F, 0x18F,
        0x386, 0x3CE, 0x400, 0x481, 0x490, 0x4BF, 0x4D0, 0x4F5, 0x531, 0x586, 0x1E00, 0x1E95, 0x1EA0, 0x1EF9, 0x2160,
        0x217F, 0x24B6, 0x24E9, 0xFF21, 0xFF5A
    };

    private LetterCase() {}

    static Expr change(Call call, boolean upper) {
        Texts texts = Texts.of(call, 0);
        Expr string = texts.strings().get(0);
        if (texts.common().isBinary()) {
            return texts.common().result(string.sql(), string.length(), true);
        }
        Collation collation = string.collation();
        boolean latin1 = collation.name().matches("latin1_(swedish_ci|bin)");
        if (collation.name().matches(".*_(turkish|tr)_.*")
                || !(latin1 || string.ascii() || collation.charset().startsWith("utf8"))) {
            throw call.refusal("under the collation " + collation.name());
        }
        String constant = texts.constant(0);
        if (constant != null) {
            return texts.constantResult(change(constant, upper, latin1), string.length());
        }
        String function = upper ? "upper" : "lower";
        String sql = string.ascii()
                ? Sql.call(function, string)
                : Sql.let(
                        string,
                        text -> Sql.when(
                                "strlen(" + text + ") = length(" + text + ")",
                                Sql.call(function, text),
                                CHANGE.call(text, upper, latin1)));
        return texts.result(sql, string.length());
    }

    private static String change(String text, boolean upper, boolean latin1) {
        char[] letters = text.toCharArray();
        for (int i = 0; i < letters.length; i++) {
            int letter = Character.codePointAt(letters, i);
            int other = upper ? Character.toUpperCase(letter) : Character.toLowerCase(letter);
            if (other != letter && !latin1 && !isSettled(letter)) {
                throw QueryException.notSupported("changing the case of " + Character.toString(letter));
            } else if (other != letter && !(latin1 && Math.max(letter, other) > 0xFF)) {
                letters[i] = (char) other;
            }
        }
        return new String(letters);
    }

    private static boolean isSettled(int letter) {
        for (int i = 0; i < SETTLED.length; i += 2) {
            if (letter >= SETTLED[i] && letter <= SETTLED[i + 1]) {
                return true;
            }
        }
        return false;
    }
}

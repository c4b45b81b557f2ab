package dev.sideduck.proxy.sql.function.string;

import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.VARCHAR;

import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.JavaFunction;
import dev.sideduck.proxy.sql.function.Call;
import java.util.List;

/** SOUNDEX, which in MySQL has no greatest length, and drops the vowels before it drops repeated codes. */
final class Soundex {
    private static final String CODES = "01230120022455012623010202";

    static final JavaFunction CODE = JavaFunction.of("soundex", VARCHAR, List.of(VARCHAR), in -> code(in.text(0)));

    private Soundex() {}

    static Expr apply(Call call) {
        Texts texts = Texts.of(call, 0);
        if (!texts.common().ascii() && !texts.common().collation().charset().startsWith("utf8")) {
            throw call.refusal(
                    "in the character set " + texts.common().collation().charset());
        }
        return texts.result(CODE.call(texts.sql(0)), Math.max(4, texts.length(0)));
    }

    private static String code(String text) {
        StringBuilder code = new StringBuilder();
        int length = 0;
        char last = '0';
        for (int at = 0; at < text.length(); at += Character.charCount(text.codePointAt(at))) {
            int letter = text.codePointAt(at);
            letter -= letter >= 'a' && letter <= 'z' ? 'a' - 'A' : 0;
            boolean latin = letter >= 'A' && letter <= 'Z';
            char own = latin ? CODES.charAt(letter - 'A') : '0';
            if (length == 0 ? latin || letter >= 0xC0 : own != '0' && own != last) {
                code.appendCodePoint(length++ == 0 ? letter : own);
                last = own;
            }
        }
        return length == 0 ? "" : code.append("000", 0, Math.max(0, 4 - length)).toString();
    }
}

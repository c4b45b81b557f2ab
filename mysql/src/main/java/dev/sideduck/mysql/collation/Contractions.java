package dev.sideduck.mysql.collation;

import dev.sideduck.mysql.error.QueryException;
import java.nio.charset.StandardCharsets;
import java.text.Normalizer;
import java.util.regex.Pattern;

/** Finds the characters that a collation weighs together, for which there are no tables. */
final class Contractions {
    /** UCA 14 weighs these together with a neighbour, as it does the characters that NFC would compose. */
    private static final Pattern CONTRACTING =
            Pattern.compile("[lL][\\u00B7\\u0387]|[\\u0E40-\\u0E44\\u0E4D\\u0EC0-\\u0EC4"
                    + "\\u0ECD\\u0F71\\u0FB2\\u0FB3\\u19B5-\\u19BA\\uAAB5-\\uAABC]");

    private Contractions() {}

    /** Latin, Cyrillic and Han letters are never weighed together, so most text needs no closer look. */
    static void refuse(byte[] utf8, String name) {
        for (int at = 0; at < utf8.length; at += Utf8.length(utf8[at])) {
            int c = Utf8.read(utf8, at);
            if (c == 0xB7 || (c >= 0x300 && !(c >= 0x400 && c < 0x480) && !(c >= 0x4E00 && c < 0xA000))) {
                String text = new String(utf8, StandardCharsets.UTF_8);
                if (CONTRACTING.matcher(text).find() || !Normalizer.isNormalized(text, Normalizer.Form.NFC)) {
                    throw QueryException.notSupported("characters that " + name + " weighs together");
                }
                return;
            }
        }
    }
}

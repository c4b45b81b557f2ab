package dev.sideduck.mysql.syntax;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sideduck.mysql.error.QueryException;
import org.junit.jupiter.api.Test;

class LexerTest {
    private static final Syntax MYSQL = new Syntax(false, 80033, SqlMode.DEFAULT);

    @Test
    void tellsNumbersFromNames() {
        assertThat(split("1 1. .5 1.5e-3 1e3x 1e 1st t.1e3 t.0x1 0x1 0b10 0xZ x'4A'", MYSQL))
                .isEqualTo("NUMBER:1 NUMBER:1. NUMBER:.5 NUMBER:1.5e-3 NUMBER:1e3 WORD:x WORD:1e WORD:1st WORD:t"
                        + " SYMBOL:. WORD:1e3 WORD:t SYMBOL:. WORD:0x1 HEX:01 BITS:10 WORD:0xZ HEX:4A");
    }

    @Test
    void takesTheLongestSymbol() {
        assertThat(split("a<=>b->>c<-1;;", MYSQL))
                .isEqualTo("WORD:a SYMBOL:<=> WORD:b SYMBOL:->> WORD:c SYMBOL:< SYMBOL:- NUMBER:1");
    }

    @Test
    void quotesFollowTheModeInTheBinlog() {
        String sql = "\"名\" 'a\\n''b'";
        Syntax ansi = new Syntax(false, 80033, SqlMode.ofBits(1 << 2 | 1 << 20, false));
        assertThat(split(sql, MYSQL)).isEqualTo("STRING:名 STRING:a\n'b");
        assertThat(split(sql, ansi)).isEqualTo("QUOTED_NAME:名 STRING:a\\n'b");
        assertThat(SqlMode.ofBits(1L << 32, true).text()).isEqualTo("EMPTY_STRING_IS_NULL");
    }

    @Test
    void opensTheCommentsThatTheServerWould() {
        String sql = "/*!80023 a */ /*!90000 b /* c */ d */ /*M!100100 e */ -- f\n# g";
        assertThat(split(sql, MYSQL)).isEqualTo("WORD:a");
        assertThat(split(sql, new Syntax(true, 110800, SqlMode.DEFAULT))).isEqualTo("WORD:e");
    }

    @Test
    void keepsHintsWithTheirArguments() {
        Tokens tokens = Tokens.of("SELECT /*+ fresh SET_VAR(a = 1) */ ?", MYSQL);
        assertThat(tokens.optimizerHints()).containsExactly(new Hint(" fresh SET_VAR(a = 1) ", 1));
        assertThat(tokens.hints()).containsExactlyInAnyOrder("FRESH", "SET_VAR");
    }

    @Test
    void refusesOpenQuotesAndEndlessStatements() {
        assertThatThrownBy(() -> Tokens.of("a\n'b", MYSQL)).hasMessageEndingWith("near ''b' at line 2");
        assertThatThrownBy(() -> Tokens.of(";".repeat(Tokens.MAX_TOKENS + 2) + "a", MYSQL))
                .isInstanceOf(QueryException.class);
    }

    private static String split(String sql, Syntax syntax) {
        return Tokens.of(sql, syntax).list().stream()
                .map(token -> token.type() + ":" + token.text())
                .collect(joining(" "));
    }
}

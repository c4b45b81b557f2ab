package dev.sideduck.proxy.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.testkit.MySqlServer;
import org.junit.jupiter.api.Test;

class LegacyCharsetsTest {
    @Test
    void bytesThatAreNoCharacterAreNeverTakenForAQuestionMark() throws Exception {
        try (CopiedDatabase database = new CopiedDatabase(name -> MySqlServer.shared()
                .executeIn(
                        name,
                        "SET sql_mode = ''",
                        "CREATE TABLE t (id INT, a CHAR(9) CHARSET cp1250, b CHAR(9) CHARSET cp1251, c CHAR(9) CHARSET latin1)",
                        "INSERT INTO t VALUES (1, x'E8', x'E8', '?'), (2, x'4181', x'4198', x'81')"))) {
            assertThat(QueryFile.failures(database.oracle(), """
                    SELECT HEX(a), CRC32(b) FROM t WHERE id = 1
                    SELECT HEX(c), CHAR_LENGTH(a), CHAR_LENGTH(b) FROM t
                    refused: SELECT HEX(a) FROM t
                    refused: SELECT CRC32(b) FROM t
                    """)).isEmpty();
        }
    }
}

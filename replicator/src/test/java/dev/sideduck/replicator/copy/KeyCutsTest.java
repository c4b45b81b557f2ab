package dev.sideduck.replicator.copy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.replicator.Sidecar;
import dev.sideduck.testkit.MySqlServer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;

class KeyCutsTest {
    private static List<String> cuts(String least, String greatest) {
        return KeyCuts.ofStrings(
                least.getBytes(StandardCharsets.UTF_8), greatest.getBytes(StandardCharsets.UTF_8), true, 2);
    }

    @Test
    void textIsCutAfterItsCommonPrefixAndNeverInsideACharacter() {
        assertThat(cuts("é-00", "é-ff")).containsExactly("_utf8mb4 X'c3a92d38'");
        assertThat(cuts("A", "D")).containsExactly("_utf8mb4 X'43'");
        assertThat(cuts("é", "ü")).isEmpty();
        assertThat(cuts("a", "ü")).isEmpty();
        assertThat(cuts("", "a")).isEmpty();
        assertThat(cuts("a", "a")).isEmpty();
    }

    /** Lithuanian sorts y with i, so the cuts at w, x and y do not rise. */
    @Test
    void everyRowIsCopiedOnceWhateverTheCollation() {
        MySqlServer mysql = MySqlServer.shared();
        String database = mysql.createDatabase("cut");
        mysql.executeIn(
                database,
                "CREATE TABLE t (id VARCHAR(20) COLLATE utf8mb4_lithuanian_ci PRIMARY KEY)",
                "INSERT INTO t VALUES ('v0'), ('w0'), ('x0'), ('z0')");
        for (int rows = 4; rows < 1 << 17; rows *= 2) {
            mysql.executeIn(database, "INSERT INTO t SELECT CONCAT(LEFT(id, 1), SUBSTR(id, 2) + " + rows + ") FROM t");
        }
        try (Sidecar sidecar = new Sidecar(mysql, database).start()) {
            sidecar.assertEqual();
        } finally {
            mysql.execute("DROP DATABASE " + database);
        }
    }
}

package dev.sideduck.proxy.result;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.RunSql;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ClientCharsetTest {
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    @ParameterizedTest
    @EnumSource(ClientCharset.class)
    void convertsEveryCharacterAsMySqlDoes(ClientCharset charset) throws SQLException {
        int[] characters = IntStream.concat(IntStream.range(0, 0xD800), IntStream.of(0x1F600))
                .toArray();
        String text = new String(characters, 0, characters.length);
        String converted = "CONVERT(_utf8mb4 x'%s' USING %s)"
                .formatted(HEX.formatHex(text.getBytes(StandardCharsets.UTF_8)), charset.sqlName());
        try (Connection mysql = MySqlServer.shared().connect()) {
            byte[] there = HEX.parseHex(RunSql.value(mysql, "SELECT HEX(" + converted + ")"));
            byte[] back = HEX.parseHex(RunSql.value(mysql, "SELECT HEX(CONVERT(" + converted + " USING utf8mb4))"));

            assertThat(Arrays.mismatch(charset.encode(text), there)).isEqualTo(-1);
            assertThat(Arrays.mismatch(charset.decode(there).getBytes(StandardCharsets.UTF_8), back))
                    .isEqualTo(-1);
        }
    }
}

package dev.sideduck.proxy.mysql;

import dev.sideduck.proxy.mysql.Twins.Driver;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A server-side parameter gets the type that the source would give it. */
class ParameterTypesTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "price * ?",
                "price / ?",
                "? / n",
                "n + ?",
                "-?",
                "price * ? > 10",
                "SUM(price * ?)",
                "COALESCE(?, price)",
                "IF(n, ?, price)",
                "n = ?"
            })
    void followsTheSource(String expression) throws SQLException {
        Twins.assertSame(Driver.PREPARED, connection -> answers(connection, expression));
    }

    private static List<String> answers(Connection connection, String expression) throws SQLException {
        List<String> answers = new ArrayList<>();
        for (Object value : List.of(2L, new BigDecimal("1.25"), 2.5, "7.4", "3")) {
            try (PreparedStatement statement =
                    connection.prepareStatement("SELECT " + expression + " FROM (SELECT 7.40 AS price, 3 AS n) t")) {
                statement.setObject(1, value);
                ResultSet result = statement.executeQuery();
                result.next();
                answers.add(value + " gives " + result.getString(1));
            }
        }
        return answers;
    }
}

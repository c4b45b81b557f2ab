package dev.sideduck.testkit;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Short ways to run SQL on any JDBC connection. A failure names the statement. */
public final class RunSql {
    private static final int SHOWN_CHARACTERS = 300;

    private RunSql() {}

    public static void execute(Connection connection, String... statements) {
        for (String sql : statements) {
            try (Statement statement = connection.createStatement()) {
                statement.setEscapeProcessing(false);
                statement.execute(sql);
            } catch (SQLException e) {
                throw failure(sql, e);
            }
        }
    }

    /** Every row, with each value as the driver's text. */
    public static List<List<@Nullable String>> rows(Connection connection, String sql) {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            int width = result.getMetaData().getColumnCount();
            List<List<@Nullable String>> rows = new ArrayList<>();
            while (result.next()) {
                List<@Nullable String> row = new ArrayList<>(width);
                for (int column = 1; column <= width; column++) {
                    row.add(result.getString(column));
                }
                rows.add(row);
            }
            return rows;
        } catch (SQLException e) {
            throw failure(sql, e);
        }
    }

    /** The first column of every row, with NULL as the word. */
    public static List<String> column(Connection connection, String sql) {
        return rows(connection, sql).stream()
                .map(row -> Objects.toString(row.get(0), "NULL"))
                .toList();
    }

    /** The first value of the first row. */
    public static String value(Connection connection, String sql) {
        return column(connection, sql).get(0);
    }

    /** The Connector/J address of a loopback port, without TLS. Each setting is a {@code name=value}. */
    public static String jdbcUrl(int port, String database, String... settings) {
        return "jdbc:mysql://" + FreePorts.LOOPBACK + ":" + port + "/" + database
                + "?sslMode=DISABLED&allowPublicKeyRetrieval=true" + (settings.length == 0 ? "" : "&")
                + String.join("&", settings);
    }

    /** A name in MySQL's quotes. */
    public static String quote(String name) {
        return "`" + name.replace("`", "``") + "`";
    }

    static IllegalStateException failure(String sql, SQLException cause) {
        String shown = sql.length() > SHOWN_CHARACTERS ? sql.substring(0, SHOWN_CHARACTERS) + "..." : sql;
        return new IllegalStateException(cause.getMessage() + "\nin: " + shown, cause);
    }
}

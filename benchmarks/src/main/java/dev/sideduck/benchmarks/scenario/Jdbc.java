package dev.sideduck.benchmarks.scenario;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;

/** Reads results as cheaply as a driver allows, so that the server is what is measured. */
final class Jdbc {
    static final String BINARY_PROTOCOL = "useServerPrepStmts=true";
    static final String TEXT_PROTOCOL = "useServerPrepStmts=false";

    private Jdbc() {}

    /** Streams a result through Connector/J without reading a cell, and returns the number of rows. */
    static long stream(Connection connection, String sql) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            statement.setFetchSize(Integer.MIN_VALUE);
            return count(statement.executeQuery());
        }
    }

    static long count(ResultSet result) throws SQLException {
        try (result) {
            long rows = 0;
            while (result.next()) {
                rows++;
            }
            return rows;
        }
    }

    static void require(long expected, long actual, String what) {
        if (expected != actual) {
            throw new AssertionError(what + ": " + actual + ", not " + expected);
        }
    }
}

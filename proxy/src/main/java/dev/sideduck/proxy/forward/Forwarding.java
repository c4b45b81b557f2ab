package dev.sideduck.proxy.forward;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TablePattern;
import dev.sideduck.proxy.engine.Reason;
import dev.sideduck.proxy.session.SessionState;
import dev.sideduck.replicator.Catalog;
import dev.sideduck.replicator.SourceConfig;
import dev.sideduck.replicator.StoredTable;
import dev.sideduck.replicator.TableRule;
import dev.sideduck.replicator.source.SourceConnector;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** The MySQL account that statements are forwarded under. Safe for use by many threads. */
public final class Forwarding implements AutoCloseable {
    private static final int UNKNOWN_THREAD = 1094;

    private final SourceConnector connector;
    private final Consumer<Reason> listener;
    private final List<TableRule> rules;
    private final Runnable onWrite;
    private final Dictionary dictionary;
    private final LookupPool lookups;

    /** The listener hears of each forwarded statement, and must not block. */
    public Forwarding(SourceConfig account, List<TableRule> rules, Consumer<Reason> listener, Runnable onWrite) {
        this.onWrite = onWrite;
        this.rules = rules;
        this.connector = new SourceConnector(account);
        this.listener = listener;
        this.dictionary = new Dictionary(connector);
        this.lookups = new LookupPool(connector);
    }

    public SessionLookups lookupsFor(SessionState session) {
        return new SessionLookups(lookups, session, () -> count(Reason.LOOKUP));
    }

    SourceConnector connector() {
        return connector;
    }

    Dictionary dictionary() {
        return dictionary;
    }

    /** Those that the settings name, and those that the copy lacks, since an exclusion follows a column's renames. */
    Set<String> excludedColumns(TableName table, Catalog catalog) {
        SourceServer source = catalog.source();
        Set<String> excluded = new HashSet<>();
        rules.stream()
                .filter(rule -> TablePattern.parse(source == null ? rule.pattern() : source.trackedName(rule.pattern()))
                        .matches(table))
                .findFirst()
                .ifPresent(rule -> excluded.addAll(rule.excludedColumns()));
        StoredTable stored = catalog.tables().get(table);
        boolean omits = stored != null && stored.omitsColumns();
        if (excluded.isEmpty() && !omits) {
            return excluded;
        }
        try {
            return dictionary.columns(table).stream()
                    .filter(column -> excluded.stream().anyMatch(column::equalsIgnoreCase)
                            || (stored != null && omits && stored.schema().indexOf(column) < 0))
                    .collect(Collectors.toSet());
        } catch (SQLException e) {
            throw unreachable(e);
        }
    }

    void noteWrite() {
        onWrite.run();
    }

    void count(Reason reason) {
        listener.accept(reason);
    }

    void killQuery(long connectionId) {
        try (Connection connection = connector.logIn(Map.of());
                Statement statement = connection.createStatement()) {
            statement.execute("KILL QUERY " + connectionId);
        } catch (SQLException e) {
            if (e.getErrorCode() != UNKNOWN_THREAD) {
                throw unreachable(e);
            }
        }
    }

    QueryException unreachable(Exception cause) {
        String detail = String.valueOf(cause.getMessage()).lines().findFirst().orElse("");
        return new QueryException(
                ErrorCode.MYSQL_UNREACHABLE,
                "The statement needs MySQL, and did not run: cannot use proxy_url at " + connector + " (" + detail
                        + ")",
                cause);
    }

    @Override
    public void close() {
        dictionary.close();
        lookups.close();
    }
}

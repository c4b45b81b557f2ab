package dev.sideduck.proxy.sql.query;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.Column;
import dev.sideduck.mysql.schema.ColumnDefault;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.mysql.syntax.SqlMode;
import dev.sideduck.mysql.syntax.Syntax;
import dev.sideduck.mysql.syntax.Token;
import dev.sideduck.mysql.syntax.TokenCursor;
import dev.sideduck.mysql.syntax.Tokens;
import dev.sideduck.proxy.sql.RuntimeErrors;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.proxy.sql.Statistics;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Numbers;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.expr.StoredForms;
import dev.sideduck.proxy.sql.parse.Node;
import dev.sideduck.proxy.sql.parse.QueryParser;
import dev.sideduck.replicator.DuckSql;
import dev.sideduck.replicator.RowExpressions;
import dev.sideduck.replicator.StoredTable;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The expressions of generated columns and of defaults, over one row of a stored table. */
public final class GeneratedColumns implements RowExpressions {
    private static final Set<String> OF_THE_SESSION = TokenCursor.words("""
CONNECTION_ID CURDATE CURRENT_DATE CURRENT_ROLE CURRENT_TIME CURRENT_TIMESTAMP CURRENT_USER CURTIME DATABASE DAYNAME \
ENCRYPT FORMAT FROM_UNIXTIME LOCALTIME LOCALTIMESTAMP MONTHNAME NOW RAND RANDOM_BYTES SCHEMA SESSION_USER SYSDATE \
SYSTEM_USER UNIX_TIMESTAMP USER UTC_DATE UTC_TIME UTC_TIMESTAMP UUID UUID_SHORT VERSION WEEK""");
    private static final Pattern NAMES_IN_FORMAT = Pattern.compile("%[abMW]");
    private static final int USUAL_DIVISION = 4;

    @Override
    public void install(Connection connection) throws SQLException {
        Translator.install(connection);
    }

    @Override
    public Optional<String> value(SourceServer server, StoredTable table, String expression, Column target) {
        return target.type() instanceof ColumnType.Timestamp
                ? Optional.empty()
                : translate(server, table, expression, (value, settings) -> storedForm(value, target, settings));
    }

    @Override
    public Optional<String> condition(SourceServer server, StoredTable table, String expression) {
        return translate(
                server,
                table,
                expression,
                (value, settings) -> Numbers.toBool(value).sql());
    }

    private static Optional<String> translate(
            SourceServer server, StoredTable table, String expression, BiFunction<Expr, Settings, String> use) {
        Settings settings = settingsFor(server, table);
        try {
            Set<String> zoned = zoned(table.schema());
            if (readsSession(withoutEpochs(tokens(expression, settings).list(), zoned), zoned, settings)) {
                return Optional.empty();
            }
            // What is known of the stored text may not hold for the rows that are being written.
            BoundFrom row = TableBinder.columnsOf(
                    new StoredScan(table.withTextFacts(Set.of()).withStorage(List.of(), null), "t", Statistics.NONE),
                    "",
                    settings);
            Expr value = QueryBinder.withoutSession(settings)
                    .bind(parse(expression, settings), Scope.EMPTY.inner(row, SelectList.NONE, Scope.Clause.WHERE));
            return value.isVolatile() ? Optional.empty() : Optional.of(use.apply(value, settings));
        } catch (QueryException e) {
            return Optional.empty();
        }
    }

    static Settings settingsFor(SourceServer server, StoredTable table) {
        String database = table.schema().name().database();
        Settings settings = Settings.of(server.mariaDb(), server.version(), database, ZoneOffset.UTC, server::variable);
        return settings.forView(database, settings.defaultCollation("utf8mb4"));
    }

    private static String storedForm(Expr value, Column target, Settings settings) {
        if (target.type() instanceof ColumnType.Decimal decimal && decimal.exceedsDuckDb()) {
            throw QueryException.notSupported(misfit(target));
        }
        Expr stored = Assignments.stored(value, target.type(), settings, misfit(target));
        return StoredForms.write(stored.possibleDatesOnly(), settings.timeZone());
    }

    private static String misfit(Column column) {
        return "this value of the generated column '" + column.name() + "'";
    }

    /** The lower-case names of the columns whose values show in the session's time zone. */
    private static Set<String> zoned(TableSchema schema) {
        return schema.columns().stream()
                .filter(column -> column.type() instanceof ColumnType.Timestamp)
                .map(GeneratedColumns::key)
                .collect(Collectors.toCollection(HashSet::new));
    }

    private static String key(Column column) {
        return column.name().toLowerCase(Locale.ROOT);
    }

    /** UNIX_TIMESTAMP of a TIMESTAMP column is the same in every zone. */
    private static List<Token> withoutEpochs(List<Token> tokens, Set<String> zoned) {
        List<Token> rest = new ArrayList<>(tokens);
        for (int i = 0; i + 3 < rest.size(); i++) {
            if (rest.get(i).is("UNIX_TIMESTAMP")
                    && zoned.contains(rest.get(i + 2).text().toLowerCase(Locale.ROOT))
                    && rest.get(i + 3).is(")")) {
                rest.subList(i, i + 4).clear();
            }
        }
        return rest;
    }

    /** Goes by the tokens, since an expression that cannot be translated may read the session too. */
    private static boolean readsSession(List<Token> expression, Set<String> columns, Settings settings) {
        return expression.stream().anyMatch(token -> switch (token.type()) {
            case WORD, QUOTED_NAME ->
                token.isAny(OF_THE_SESSION) || columns.contains(token.text().toLowerCase(Locale.ROOT));
            case USER_VARIABLE, SYSTEM_VARIABLE -> true;
            case STRING ->
                NAMES_IN_FORMAT.matcher(token.text()).find() || token.text().equalsIgnoreCase("SYSTEM");
            default -> token.is("/") && settings.divPrecisionIncrement() != USUAL_DIVISION;
        });
    }

    /**
     * The VIRTUAL columns that MySQL computes for each reader, in that reader's time zone or language. The copy has the
     * value that the writer saw.
     */
    static List<Column> ofTheReader(TableSchema schema, Settings settings) {
        List<Column> found = new ArrayList<>();
        Set<String> varying = null;
        for (Column column : schema.columns()) {
            if (column.defaultValue() instanceof ColumnDefault.Generated generated && !generated.stored()) {
                varying = varying == null ? zoned(schema) : varying;
                if (varying.contains(key(column))
                        || readsSession(tokens(generated.text(), settings).list(), varying, settings)) {
                    varying.add(key(column));
                    found.add(column);
                }
            }
        }
        return found;
    }

    private static Tokens tokens(String expression, Settings settings) {
        return Tokens.of(expression, new Syntax(settings.mariaDb(), settings.version(), SqlMode.DEFAULT));
    }

    static Node parse(String expression, Settings settings) {
        return QueryParser.expression(tokens(expression, settings), settings.forView("", settings.collation()));
    }

    /** The table with those columns computed anew. One that cannot be refuses only the queries that read it. */
    static String recomputed(StoredScan scan, List<Column> columns, ExpressionBinder expressions, Settings settings) {
        Scope row = Scope.EMPTY.inner(TableBinder.columnsOf(scan, "", settings), SelectList.NONE, Scope.Clause.WHERE);
        String number =
                scan.rowKey().isEmpty() && scan.rowNumber() != null ? ", " + scan.rowNumber() + " AS rowid" : "";
        String table = scan.sql();
        for (Column column : columns) {
            String sql;
            try {
                Node node = parse(
                        ((ColumnDefault.Generated) column.defaultValue())
                                .expression()
                                .orElseThrow(() -> QueryException.notSupported(misfit(column))),
                        settings);
                sql = storedForm(expressions.bind(node, row), column, settings);
            } catch (QueryException e) {
                sql = Sql.when(
                        RuntimeErrors.refuse(
                                "the virtual column '" + column.name() + "', which depends on the session"),
                        scan.column(column.name()).sql());
            }
            table = "(SELECT * REPLACE (" + sql + " AS " + DuckSql.identifier(column.name()) + ")" + number + " FROM "
                    + table + ") AS " + scan.alias();
            number = "";
        }
        return table;
    }
}

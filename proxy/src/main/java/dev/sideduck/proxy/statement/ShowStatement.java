package dev.sideduck.proxy.statement;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.syntax.Token;
import dev.sideduck.proxy.metadata.InformationSchema;
import dev.sideduck.proxy.metadata.SchemaListings;
import dev.sideduck.proxy.result.Listing;
import dev.sideduck.proxy.session.Session;
import dev.sideduck.proxy.sql.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The SHOW family, and DESCRIBE. */
final class ShowStatement {

    private static final int SHORT_STATEMENT = 100;

    private final Server server;
    private final Session session;
    private final Expressions expressions;
    private final Words words;
    private final @Nullable QueryException lastError;

    ShowStatement(Server server, Expressions expressions, @Nullable QueryException lastError) {
        this.server = server;
        this.session = expressions.session();
        this.expressions = expressions;
        this.words = expressions.words();
        this.lastError = lastError;
    }

    Listing show() {
        boolean global = words.accept("GLOBAL");
        words.acceptAny("SESSION", "LOCAL", "STORAGE");
        boolean full = words.accept("FULL");
        String subject = words.keyword();
        Listing listing = switch (subject) {
            case "DATABASES", "SCHEMAS" -> filtered(schema().databases(), "Database");
            case "TABLES" -> filtered(schema().tables(database(), full), null);
            case "TABLE" -> filtered(schema().tableStatus(after("STATUS").database()), "Name");
            case "COLUMNS", "FIELDS" -> filtered(schema().columns(fromTable(), full), "Field");
            case "INDEX", "INDEXES", "KEYS" -> filtered(schema().indexes(fromTable()), "Table");
            case "CREATE" -> create();
            case "COLLATION" -> filtered(schema().collations(), "Collation");
            case "CHARSET" -> filtered(schema().characterSets(), "Charset");
            case "CHARACTER" -> after("SET").filtered(schema().characterSets(), "Charset");
            case "ENGINES" -> schema().engines();
            case "TRIGGERS" -> inDatabase(ServerListings.TRIGGERS);
            case "EVENTS" -> inDatabase(ServerListings.EVENTS);
            case "PROCEDURE", "FUNCTION" -> after("STATUS").filtered(ServerListings.ROUTINES, "Name");
            case "PLUGINS" -> ServerListings.PLUGINS;
            case "VARIABLES" -> filtered(ServerListings.variables(session, global), "Variable_name");
            case "STATUS" ->
                filtered(Listing.of("Variable_name, Value", server.processes().status()), "Variable_name");
            case "WARNINGS", "ERRORS" -> limited(ServerListings.errors(lastError));
            case "PROCESSLIST" ->
                server.processes().list(session.client().user(), full ? Integer.MAX_VALUE : SHORT_STATEMENT);
            case "GRANTS" -> grants();
            case "REPLICA", "SLAVE" -> {
                words.expect("STATUS");
                yield ServerListings.replicaStatus(
                        session.replica().status(), session.client().user(), subject.equals("SLAVE"));
            }
            default -> throw subject.isEmpty() ? words.syntaxError() : QueryException.notSupported("SHOW " + subject);
        };
        words.expectEnd();
        return listing;
    }

    Listing describe() {
        Listing columns = schema().columns(table(), false);
        Listing chosen = words.atEnd() ? columns : like(columns, 0, words.nameOrString(), false);
        words.expectEnd();
        return chosen;
    }

    private SchemaListings schema() {
        server.queries().awaitCopy(session.request("", List.of()), null, session.cancellation());
        return server.schema().listings(session.catalog(), session.client().user());
    }

    private ShowStatement after(String word) {
        words.expect(word);
        return this;
    }

    private Listing create() {
        String kind = words.keyword();
        return switch (kind) {
            case "TABLE", "VIEW" -> schema().createStatement(table());
            case "DATABASE", "SCHEMA" -> {
                boolean ifNotExists = words.accept("IF", "NOT", "EXISTS");
                yield schema().createDatabase(session.checkDatabase(words.name()), ifNotExists);
            }
            default -> throw QueryException.notSupported("SHOW CREATE " + kind);
        };
    }

    private Listing grants() {
        if (words.accept("FOR", "CURRENT_USER")) {
            words.accept("(", ")");
        } else if (words.at("FOR")) {
            throw QueryException.notSupported("SHOW GRANTS for a named user");
        }
        return schema().grants();
    }

    private Listing inDatabase(Listing empty) {
        database();
        return filtered(empty, empty.columns().get(0).label());
    }

    private String database() {
        return words.acceptAny("FROM", "IN") ? session.checkDatabase(words.name()) : defaultDatabase();
    }

    private String defaultDatabase() {
        String database = session.database();
        if (database == null) {
            throw new QueryException(ErrorCode.NO_DATABASE_SELECTED, "No database selected");
        }
        return database;
    }

    private TableName fromTable() {
        if (!words.acceptAny("FROM", "IN")) {
            throw words.syntaxError();
        }
        return table();
    }

    private TableName table() {
        String first = words.name();
        String second = words.accept(".") ? words.name() : null;
        String database = words.acceptAny("FROM", "IN") ? words.name() : second != null ? first : defaultDatabase();
        return new TableName(database, second == null ? first : second);
    }

    private Listing limited(Listing listing) {
        boolean none = words.accept("LIMIT") && words.next().text().equals("0");
        return none ? listing.withRows(List.of()) : listing;
    }

    /** Applies LIKE to the column with this label, or the first for null, or applies WHERE. */
    private Listing filtered(Listing listing, @Nullable String label) {
        if (words.accept("WHERE")) {
            return where(listing, words.expression());
        }
        if (!words.accept("LIKE")) {
            return listing;
        }
        if (!(expressions.evaluate(List.of(words.next())) instanceof Value.Text pattern)) {
            throw words.syntaxError();
        }
        boolean namesObjects = label == null || label.equals("Database") || label.equals("Name");
        boolean matchCase = namesObjects
                && session.variables().text("lower_case_table_names").equals("0");
        Listing matching = like(listing, 0, pattern.value(), matchCase);
        return label == null || label.equals("Database") ? withPatternInLabel(matching, pattern.value()) : matching;
    }

    private static Listing withPatternInLabel(Listing listing, String pattern) {
        var columns = new ArrayList<>(listing.columns());
        columns.set(0, Listing.column(columns.get(0).label() + " (" + pattern + ")", Listing.TEXT));
        return new Listing(columns, listing.rows());
    }

    private static Listing like(Listing listing, int column, String pattern, boolean matchCase) {
        LikePattern like = new LikePattern(matchCase ? pattern : pattern.toLowerCase(Locale.ROOT));
        return listing.withRows(listing.rows().stream()
                .filter(row -> row.get(column) instanceof Value.Text text
                        && like.matches(matchCase ? text.value() : text.value().toLowerCase(Locale.ROOT)))
                .toList());
    }

    private Listing where(Listing listing, List<Token> condition) {
        try (InformationSchema.Loan table =
                server.schema().lend(listing, session.client().user())) {
            String sql = "SELECT %1$s FROM %2$s WHERE (%3$s) ORDER BY %1$s"
                    .formatted(InformationSchema.ROW_NUMBER, table.name().quoted(), words.text(condition));
            return listing.withRows(expressions.firstColumn(sql, condition).stream()
                    .map(number ->
                            listing.rows().get(((Value.Int) number).value().intValue()))
                    .toList());
        }
    }
}

package dev.sideduck.proxy.engine;

import dev.sideduck.mysql.collation.Collator;
import dev.sideduck.mysql.collation.LikePattern;
import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.proxy.auth.User;
import dev.sideduck.proxy.metadata.InformationSchema;
import dev.sideduck.proxy.metadata.SchemaListings;
import dev.sideduck.proxy.result.Listing;
import dev.sideduck.proxy.session.SessionState;
import dev.sideduck.proxy.sql.OutputColumn;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.statement.ClientStatement;
import dev.sideduck.proxy.statement.Phrase;
import dev.sideduck.proxy.statement.ShowSubject;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Answers one SHOW or DESCRIBE. */
record ShowListings(Engine engine, Expressions expressions, ClientStatement.Show show) {
    private static final int SHORT_STATEMENT = 100;
    private static final Collator EXACT = Collator.of(new Collation("utf8mb4_bin"));

    Listing list(@Nullable QueryException lastError) {
        Listing listing = whole(lastError);
        if (show.like() != null) {
            return like(listing, show.like());
        }
        return show.where() == null ? listing : where(listing, show.where());
    }

    private Listing whole(@Nullable QueryException lastError) {
        return switch (show.subject()) {
            case DATABASES -> schema().databases();
            case TABLES -> schema().tables(database(), show.full());
            case TABLE_STATUS -> schema().tableStatus(database());
            case COLUMNS -> schema().columns(table(), show.full());
            case INDEXES -> schema().indexes(table());
            case CREATE_TABLE -> schema().createStatement(table(), session().database());
            case CREATE_DATABASE -> schema().createDatabase(database(), show.full());
            case COLLATIONS -> schema().collations();
            case CHARACTER_SETS -> schema().characterSets();
            case ENGINES -> schema().engines();
            case GRANTS -> schema().grants();
            case TRIGGERS, EVENTS -> {
                database();
                yield show.subject() == ShowSubject.EVENTS ? ServerListings.EVENTS : ServerListings.TRIGGERS;
            }
            case ROUTINES -> ServerListings.ROUTINES;
            case PLUGINS -> ServerListings.PLUGINS;
            case VARIABLES -> ServerListings.variables(session(), show.full());
            case STATUS ->
                Listing.of(
                        "Variable_name, Value",
                        engine.processes().status(session().client().tls()));
            case WARNINGS -> ServerListings.errors(lastError);
            case NO_WARNINGS -> ServerListings.errors(null);
            case PROCESSLIST -> engine.processes().list(user(), show.full() ? Integer.MAX_VALUE : SHORT_STATEMENT);
            case REPLICA_STATUS, SLAVE_STATUS ->
                ServerListings.replicaStatus(
                        session().replica().status(), user(), show.subject() == ShowSubject.SLAVE_STATUS);
        };
    }

    private SchemaListings schema() {
        engine.queries().awaitCopy(session().emptyRequest(), null, session().cancellation());
        return show.table().isEmpty()
                ? engine.schema().listings(session().catalog(), user())
                : engine.schema().listings(session().catalog(), user(), engine.tablesOf(session()));
    }

    private String database() {
        String database = show.database() != null
                ? session().checkDatabase(show.database())
                : session().database();
        if (database == null) {
            throw new QueryException(ErrorCode.NO_DATABASE_SELECTED, "No database selected");
        }
        return database;
    }

    private TableName table() {
        return new TableName(show.database() != null ? show.database() : database(), show.table());
    }

    private Listing like(Listing listing, Phrase written) {
        if (!(expressions.evaluate(written) instanceof Value.Text pattern)) {
            throw new QueryException(
                    ErrorCode.SYNTAX, "You have an error in your SQL syntax near '" + written.sql() + "'");
        }
        boolean labelled = show.subject() == ShowSubject.DATABASES || show.subject() == ShowSubject.TABLES;
        boolean matchCase = (labelled || show.subject() == ShowSubject.TABLE_STATUS)
                && !session().settings().ignoresTableNameCase();
        UnaryOperator<String> fold = text -> matchCase ? text : text.toLowerCase(Locale.ROOT);
        LikePattern like = new LikePattern(fold.apply(pattern.value()), '\\');
        List<OutputColumn> columns = new ArrayList<>(listing.columns());
        if (labelled) {
            columns.set(0, Listing.column(columns.get(0).label() + " (" + pattern.value() + ")", Listing.TEXT));
        }
        return new Listing(
                columns,
                listing.rows().stream()
                        .filter(row ->
                                row.get(0) instanceof Value.Text text && like.matches(fold.apply(text.value()), EXACT))
                        .toList());
    }

    private Listing where(Listing listing, Phrase condition) {
        try (InformationSchema.Loan table = engine.schema().lend(listing, user())) {
            String sql = "SELECT %1$s FROM %2$s WHERE (%3$s) ORDER BY %1$s"
                    .formatted(InformationSchema.ROW_NUMBER, table.name().quoted(), condition.sql());
            return listing.withRows(expressions.firstColumn(sql, condition).stream()
                    .map(number ->
                            listing.rows().get(((Value.Int) number).value().intValue()))
                    .toList());
        }
    }

    private SessionState session() {
        return expressions.session();
    }

    private User user() {
        return session().client().user();
    }
}

package dev.sideduck.proxy.statement;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.syntax.Token;
import dev.sideduck.mysql.syntax.TokenCursor;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.proxy.sql.parse.Statement;
import dev.sideduck.proxy.statement.ClientStatement.Batch;
import dev.sideduck.proxy.statement.ClientStatement.Begin;
import dev.sideduck.proxy.statement.ClientStatement.End;
import dev.sideduck.proxy.statement.ClientStatement.Evaluate;
import dev.sideduck.proxy.statement.ClientStatement.Explain;
import dev.sideduck.proxy.statement.ClientStatement.KillConnection;
import dev.sideduck.proxy.statement.ClientStatement.LockingRead;
import dev.sideduck.proxy.statement.ClientStatement.Read;
import dev.sideduck.proxy.statement.ClientStatement.ReturnTo;
import dev.sideduck.proxy.statement.ClientStatement.Save;
import dev.sideduck.proxy.statement.ClientStatement.Scoped;
import dev.sideduck.proxy.statement.ClientStatement.SetVariables;
import dev.sideduck.proxy.statement.ClientStatement.Unlock;
import dev.sideduck.proxy.statement.ClientStatement.Use;
import dev.sideduck.proxy.statement.ClientStatement.Write;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;

/** Reads <a href="https://dev.mysql.com/doc/refman/8.4/en/sql-statements.html">statements</a> as far as Sideduck needs to. */
final class StatementParser {
    /** In DuckDB's dialect, any other statement is a query. */
    private static final Set<String> OWN_VERBS = TokenCursor.words(
            "SET USE SHOW DESC DESCRIBE EXPLAIN BEGIN START COMMIT ROLLBACK SAVEPOINT RELEASE KILL DO UNLOCK");

    private static final Set<String> ROW_VERBS = TokenCursor.words("INSERT REPLACE UPDATE DELETE WITH");
    private static final Set<String> EXPLAINED =
            TokenCursor.words("SELECT WITH TABLE VALUES FROM ( INSERT REPLACE UPDATE DELETE");

    private final Statement source;
    private final Settings settings;
    private final boolean duckDb;
    private final TokenCursor in;

    private StatementParser(Statement source, Settings settings, boolean duckDb) {
        this.source = source;
        this.settings = settings;
        this.duckDb = duckDb;
        this.in = new TokenCursor(source.tokens());
    }

    static ClientStatement parse(Statement source, Settings settings, boolean duckDb) {
        List<Token> tokens = source.tokens().list();
        String verb = tokens.isEmpty() ? "" : tokens.get(0).keyword();
        if (duckDb && !OWN_VERBS.contains(verb)) {
            List<SelectedConstant> constants = SelectedConstant.listOf(source);
            boolean numbers =
                    constants.stream().anyMatch(constant -> constant.token().type() == Token.Type.NUMBER);
            return numbers ? Read.DUCKDB : new Read(true, constants, List.of(), false);
        }
        List<String> parts = duckDb ? List.of() : split(source);
        if (parts.size() > 1) {
            return new Batch(parts);
        }
        boolean ownForm =
                (verb.equals("DROP") && tokens.size() > 1 && tokens.get(1).is("PREPARE")) || verb.equals("LOCK");
        return switch (ownForm ? Statement.Kind.OTHER : source.kind()) {
            case READ -> new Read(false, SelectedConstant.listOf(source), source.into(), source.calculatesFoundRows());
            case LOCKING_READ -> new LockingRead();
            case WRITE -> new Write(ROW_VERBS.contains(verb));
            case OTHER -> new StatementParser(source, settings, duckDb).other();
        };
    }

    private static List<String> split(Statement source) {
        List<String> parts = new ArrayList<>();
        int start = 0;
        for (Token token : source.tokens().list()) {
            if (token.is(";")) {
                parts.add(source.sql().substring(start, token.start()));
                start = token.end();
            }
        }
        parts.add(source.sql().substring(start));
        return parts;
    }

    private ClientStatement other() {
        if (in.atEnd()) {
            return new Evaluate(List.of());
        }
        String verb = in.next().keyword();
        ClientStatement statement = switch (verb) {
            case "SET" -> settings.mariaDb() && in.accept("STATEMENT") ? scoped() : SetParser.parse(in);
            case "USE" -> new Use(in.identifier());
            case "SHOW" -> new ShowParser(in).show();
            case "DESC", "DESCRIBE", "EXPLAIN" -> explain();
            case "BEGIN" -> {
                in.accept("WORK");
                yield new Begin(null, false);
            }
            case "START" -> in.accept("TRANSACTION") ? start() : new Write(false);
            case "COMMIT", "ROLLBACK" -> end(verb);
            case "SAVEPOINT" -> new Save(in.identifier());
            case "RELEASE" -> {
                in.expect("SAVEPOINT");
                yield new ReturnTo(in.identifier(), true);
            }
            case "KILL" -> {
                boolean onlyQuery = !in.accept("CONNECTION") && in.accept("QUERY");
                yield new KillConnection(Phrase.read(in), onlyQuery);
            }
            case "DO" -> new Evaluate(in.commaSeparated(() -> Phrase.read(in)));
            case "LOCK" -> lock();
            case "UNLOCK" -> {
                in.acceptAny("TABLE", "TABLES");
                yield new Unlock();
            }
            case "ANALYZE", "CHANGE", "RESET", "STOP", "XA", "SHUTDOWN" -> new Write(false);
            case "PREPARE" -> {
                String name = statementName();
                in.expect("FROM");
                yield new ClientStatement.PrepareNamed(name, Phrase.read(in));
            }
            case "EXECUTE" -> {
                in.refuse("IMMEDIATE");
                yield new ClientStatement.ExecuteNamed(
                        statementName(), in.accept("USING") ? in.commaSeparated(() -> Phrase.read(in)) : List.of());
            }
            case "DEALLOCATE", "DROP" -> {
                in.expect("PREPARE");
                yield new ClientStatement.DeallocateNamed(statementName());
            }
            case "HANDLER", "HELP", "CHECK", "CHECKSUM", "GET", "SIGNAL" -> throw QueryException.notSupported(verb);
            default -> {
                in.moveTo(0);
                throw in.error();
            }
        };
        if (!(statement instanceof Write)) {
            in.expectEnd();
        }
        return statement;
    }

    private String statementName() {
        return in.identifier().toLowerCase(Locale.ROOT);
    }

    private Scoped scoped() {
        int start = in.position();
        in.skipPast("FOR");
        TokenCursor assignments = new TokenCursor(
                source.sql(), source.tokens().list().subList(start, Math.max(start, in.position() - 1)));
        if (in.at("SET") || !(SetParser.parse(assignments) instanceof SetVariables variables)) {
            throw QueryException.notSupported("this use of SET STATEMENT");
        }
        assignments.expectEnd();
        return new Scoped(variables, rest());
    }

    private ClientStatement explain() {
        in.refuse("FOR", "CONNECTION");
        boolean analyze = in.accept("ANALYZE");
        in.acceptAny("EXTENDED", "PARTITIONS");
        if (in.accept("FORMAT", "=") && in.identifierOrString().equalsIgnoreCase("JSON")) {
            throw QueryException.notSupported("EXPLAIN FORMAT=JSON");
        }
        return in.peek().isAny(EXPLAINED) ? new Explain(rest(), analyze) : new ShowParser(in).describe();
    }

    private ParsedStatement rest() {
        Statement rest = source.from(in.position());
        in.moveTo(source.tokens().list().size());
        return ParsedStatement.of(rest, settings, duckDb);
    }

    private ClientStatement lock() {
        List<TableName> tables = new ArrayList<>();
        for (boolean more = in.acceptAny("TABLE", "TABLES"); more; more = in.accept(",")) {
            String first = in.identifier();
            tables.add(
                    in.accept(".")
                            ? new TableName(first, in.identifier())
                            : new TableName(Objects.requireNonNullElse(settings.database(), ""), first));
            if (in.accept("AS") || in.peek(1).is("READ")) {
                in.identifier();
            }
            if (!in.accept("READ")) {
                return new Write(false);
            }
            in.accept("LOCAL");
        }
        return tables.isEmpty() ? new Write(false) : new ClientStatement.LockForReading(tables);
    }

    private Begin start() {
        boolean snapshotNow = false;
        Boolean readOnly = null;
        for (boolean more = !in.atEnd(); more; more = in.accept(",")) {
            if (in.accept("WITH", "CONSISTENT", "SNAPSHOT")) {
                snapshotNow = true;
            } else {
                readOnly = SetParser.accessMode(in);
            }
        }
        return new Begin(readOnly, snapshotNow);
    }

    private ClientStatement end(String verb) {
        in.accept("WORK");
        if (verb.equals("ROLLBACK") && in.accept("TO")) {
            in.accept("SAVEPOINT");
            return new ReturnTo(in.identifier(), false);
        }
        boolean chain = !in.accept("AND", "NO", "CHAIN") && in.accept("AND", "CHAIN");
        if (in.at("RELEASE")) {
            throw QueryException.notSupported("RELEASE at the end of a transaction");
        }
        in.accept("NO", "RELEASE");
        return new End(verb.equals("COMMIT"), chain);
    }
}

package dev.sideduck.proxy.statement;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a statement asks for. A query's own tree is made only when it has to be translated. */
public sealed interface ClientStatement {
    /**
     * A query that takes no locks.
     *
     * @param constants its select list, if it has nothing but constants; else empty
     * @param into the user variables that get its row
     */
    record Read(boolean duckDb, List<SelectedConstant> constants, List<String> into, boolean calculatesFoundRows)
            implements ClientStatement {
        static final Read DUCKDB = new Read(true, List.of(), List.of(), false);
    }

    /** FOR UPDATE, FOR SHARE or LOCK IN SHARE MODE. */
    record LockingRead() implements ClientStatement {}

    /** Changes data, definitions, accounts or the server; {@code onlyRows} for INSERT, REPLACE, UPDATE and DELETE. */
    record Write(boolean onlyRows) implements ClientStatement {}

    /** Statements with semicolons between them. Each is read in its turn, as one may change how the next is read. */
    record Batch(List<String> parts) implements ClientStatement {}

    /** SET, for the session. */
    record SetVariables(List<Assignment> assignments) implements ClientStatement {}

    /** MariaDB's {@code SET STATEMENT x = y FOR ...}, which its driver uses for timeouts. */
    record Scoped(SetVariables variables, ParsedStatement subject) implements ClientStatement {}

    /** USE. */
    record Use(String database) implements ClientStatement {}

    /** BEGIN or START TRANSACTION. */
    record Begin(@Nullable Boolean readOnly, boolean snapshotNow) implements ClientStatement {}

    /** COMMIT or ROLLBACK. */
    record End(boolean commit, boolean chain) implements ClientStatement {}

    /** SAVEPOINT. */
    record Save(String name) implements ClientStatement {}

    /** ROLLBACK TO or RELEASE SAVEPOINT. */
    record ReturnTo(String name, boolean release) implements ClientStatement {}

    /** LOCK TABLES, all of them for reading. */
    record LockForReading(List<TableName> tables) implements ClientStatement {}

    /** UNLOCK TABLES. */
    record Unlock() implements ClientStatement {}

    /**
     * SHOW, or DESCRIBE of a table.
     *
     * @param full FULL; for variables GLOBAL, and for CREATE DATABASE its IF NOT EXISTS
     * @param table empty where the subject has none
     */
    record Show(
            ShowSubject subject,
            boolean full,
            @Nullable String database,
            String table,
            @Nullable Phrase like,
            @Nullable Phrase where)
            implements ClientStatement {}

    /** EXPLAIN of a statement, which ANALYZE also runs. */
    record Explain(ParsedStatement subject, boolean analyze) implements ClientStatement {}

    /** What is done to a statement that SQL has named; the name is in lower case. */
    sealed interface Named extends ClientStatement {
        String name();
    }

    /** PREPARE. */
    record PrepareNamed(String name, Phrase text) implements Named {}

    /** EXECUTE. */
    record ExecuteNamed(String name, List<Phrase> parameters) implements Named {}

    /** DEALLOCATE PREPARE. */
    record DeallocateNamed(String name) implements Named {}

    /** KILL. */
    record KillConnection(Phrase id, boolean onlyQuery) implements ClientStatement {}

    /** DO, or without expressions a statement that is only a comment. */
    record Evaluate(List<Phrase> expressions) implements ClientStatement {}

    /** What Sideduck cannot read or does not run. */
    record Refused(QueryException error) implements ClientStatement {}
}

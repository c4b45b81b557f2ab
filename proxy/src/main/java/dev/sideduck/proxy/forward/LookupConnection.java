package dev.sideduck.proxy.forward;

import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.protocol.mysql.Capability;
import dev.sideduck.protocol.mysql.Command;
import dev.sideduck.protocol.mysql.Parameter;
import dev.sideduck.protocol.mysql.Prepared;
import dev.sideduck.protocol.mysql.Wire;
import dev.sideduck.proxy.engine.Outcome;
import dev.sideduck.proxy.session.SessionState;
import dev.sideduck.proxy.session.SystemVariables;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** One connection of the {@link LookupPool}, with the statements that it has prepared. For one thread at a time. */
final class LookupConnection implements AutoCloseable {
    /** MySQL is told to give up after a second. */
    private static final Duration SILENCE_LIMIT = Duration.ofSeconds(2);

    private static final int MOST_PREPARED = 64;
    private static final int MOST_BYTES = 2 << 20;

    /** All that the answer to a query of built-in functions depends on. */
    private static final List<String> VARIABLES = List.of(("character_set_results "
                    + "default_week_format div_precision_increment group_concat_max_len lc_time_names sql_auto_is_null sql_mode sql_select_limit time_zone timestamp")
            .split(" ", -1));

    private final Backend mysql;
    private final Map<Text, Integer> prepared = new LinkedHashMap<>(MOST_PREPARED, 1, true);
    private List<String> setUp = List.of();

    private record Text(ByteBuffer sql, List<String> setUp) {}

    LookupConnection(Backend mysql) throws SQLException {
        this.mysql = mysql;
        mysql.readTimeout(SILENCE_LIMIT);
    }

    /** The statements, in UTF-8, after which any of these connections reads a query as the session would. */
    static List<String> setUpFor(SessionState session) {
        StringJoiner set =
                new StringJoiner(", ", "SET autocommit = 1, wait_timeout = 31536000, lock_wait_timeout = 1, ", "");
        set.add(session.settings().mariaDb() ? "max_statement_time = 1" : "max_execution_time = 1000");
        String client = session.preferences().clientCharset().sqlName();
        Collation collation = session.settings().collation();
        // MariaDB gives parameters the collation that came with the client's character set.
        set.add(
                collation.charset().equals(client)
                        ? "NAMES " + client + " COLLATE " + collation.name()
                        : "NAMES " + client + ", collation_connection = " + collation.name());
        for (String name : VARIABLES) {
            set.add("@@session." + name + " = "
                    + SessionMirror.systemLiteral(
                            SystemVariables.typed(name, session.variables().text(name))));
        }
        return List.of(
                "SET NAMES utf8mb4",
                "SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY",
                "USE "
                        + TableName.quote(
                                Objects.requireNonNullElse(session.database(), SessionState.INFORMATION_SCHEMA)),
                set.toString());
    }

    boolean isSetUpAs(List<String> wanted) {
        return setUp.equals(wanted);
    }

    /** Null if MySQL gave an error or too many bytes; the connection then stays usable. */
    Outcome.@Nullable LookedUp run(List<String> wanted, byte[] sql, @Nullable List<Parameter> parameters)
            throws IOException {
        try {
            if (!isSetUpAs(wanted)) {
                setUp = List.of();
                for (String statement : wanted) {
                    mysql.execute(statement.getBytes(StandardCharsets.UTF_8));
                }
                setUp = wanted;
            }
            if (parameters == null) {
                mysql.sendQuery(sql);
            } else {
                mysql.sendExecute(prepare(sql), false, parameters);
            }
            return answer();
        } catch (SQLException leftToTheCopy) {
            return null;
        }
    }

    private int prepare(byte[] sql) throws IOException, SQLException {
        Text text = new Text(ByteBuffer.wrap(sql), setUp);
        Integer known = prepared.get(text);
        if (known != null) {
            return known;
        } else if (prepared.size() == MOST_PREPARED) {
            int oldest = Objects.requireNonNull(
                    prepared.remove(prepared.keySet().iterator().next()));
            mysql.send(Command.STMT_CLOSE, out -> out.writeIntLE(oldest));
        }
        mysql.send(Command.STMT_PREPARE, out -> out.writeBytes(sql));
        Prepared statement = Prepared.read(mysql.readUnlessFailure());
        for (int count : new int[] {statement.parameters(), statement.columns()}) {
            for (int i = count > 0 && !mysql.has(Capability.DEPRECATE_EOF) ? -1 : 0; i < count; i++) {
                mysql.read();
            }
        }
        prepared.put(text, statement.statement());
        return statement.statement();
    }

    private Outcome.@Nullable LookedUp answer() throws IOException, SQLException {
        int columns = (int) Wire.readLength(mysql.readUnlessFailure());
        if (columns == 0) {
            return null;
        }
        List<byte[]> payloads = new ArrayList<>();
        for (int i = 0; i < columns; i++) {
            payloads.add(ByteBufUtil.getBytes(mysql.read()));
        }
        if (!mysql.has(Capability.DEPRECATE_EOF)) {
            mysql.read();
        }
        long bytes = 0;
        for (ByteBuf row = mysql.readUnlessFailure(); !Backend.isEnd(row); row = mysql.readUnlessFailure()) {
            bytes += row.readableBytes();
            if (bytes <= MOST_BYTES) {
                payloads.add(ByteBufUtil.getBytes(row));
            }
        }
        return bytes <= MOST_BYTES ? new Outcome.LookedUp(columns, payloads) : null;
    }

    @Override
    public void close() {
        mysql.close();
    }
}

package dev.sideduck.proxy.engine;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.proxy.auth.User;
import dev.sideduck.proxy.result.Listing;
import dev.sideduck.proxy.session.SessionState;
import dev.sideduck.proxy.sql.Value;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.LongAdder;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/** The connections that are logged in. A user sees and kills only their own. Safe for use by many threads. */
public final class Processes {
    private final Map<Long, Member> byId = new ConcurrentSkipListMap<>();
    private final LongAdder questions = new LongAdder();
    private final long startedAt = System.nanoTime();

    /** One connection, as other threads may use it. */
    public interface Member {
        SessionState session();

        /** The statement that is running, if any. */
        @Nullable
        String statement();

        Duration timeInState();

        /** Stops the statement that is running. May block. */
        void interrupt();

        void disconnect();
    }

    public void add(Member process) {
        byId.put(process.session().client().id(), process);
    }

    public void remove(Member process) {
        byId.remove(process.session().client().id(), process);
    }

    public void countQuestion() {
        questions.increment();
    }

    public void kill(User killer, long id, boolean onlyQuery) {
        Member victim = byId.get(id);
        if (victim == null) {
            throw new QueryException(ErrorCode.UNKNOWN_CONNECTION, "Unknown thread id: " + id);
        }
        if (!belongsTo(victim, killer)) {
            throw new QueryException(ErrorCode.KILL_DENIED, "You are not owner of thread " + id);
        }
        victim.interrupt();
        if (!onlyQuery) {
            victim.disconnect();
        }
    }

    /** The answer to COM_STATISTICS. */
    public String statistics() {
        return "Uptime: " + uptime() + "  Threads: " + byId.size() + "  Questions: " + questions.sum();
    }

    List<List<Value>> status(@Nullable SSLSession tls) {
        long running = byId.values().stream().filter(p -> p.statement() != null).count();
        return List.of(
                Listing.row("Questions", questions.toString()),
                Listing.row("Ssl_cipher", tls == null ? "" : tls.getCipherSuite()),
                Listing.row("Ssl_version", tls == null ? "" : tls.getProtocol()),
                Listing.row("Threads_connected", String.valueOf(byId.size())),
                Listing.row("Threads_running", String.valueOf(running)),
                Listing.row("Uptime", String.valueOf(uptime())));
    }

    Listing list(User user, int maxCharacters) {
        return Listing.of(
                "#Id, User, Host, db, Command, #Time, State, Info",
                byId.values().stream()
                        .filter(process -> belongsTo(process, user))
                        .map(process -> row(process, maxCharacters))
                        .toList());
    }

    private static List<Value> row(Member process, int maxCharacters) {
        SessionState.Client client = process.session().client();
        String sql = process.statement();
        return Listing.row(
                client.id(),
                client.user().name(),
                client.host(),
                process.session().database(),
                sql == null ? "Sleep" : "Query",
                process.timeInState().toSeconds(),
                sql == null ? "" : "executing",
                sql == null ? null : sql.substring(0, Math.min(sql.length(), maxCharacters)));
    }

    private static boolean belongsTo(Member process, User user) {
        return process.session().client().user().equals(user);
    }

    private long uptime() {
        return Duration.ofNanos(System.nanoTime() - startedAt).toSeconds();
    }
}

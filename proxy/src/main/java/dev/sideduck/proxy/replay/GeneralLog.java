package dev.sideduck.proxy.replay;

import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the <a href="https://dev.mysql.com/doc/refman/8.4/en/query-log.html">general query log</a>, which has no times. */
final class GeneralLog implements LogFormat {
    /** MySQL's time, MariaDB's or none; the connection; the command. */
    static final Pattern ENTRY = Pattern.compile(
            "(?:\\d{4}-\\d\\d-\\d\\dT\\S+|\\d{6} +\\d\\d?:\\d\\d:\\d\\d|\\t)\\s+(\\d{1,18}) ([A-Z][A-Za-z_ ]{2,20})(?:\\t|$)");

    private static final Pattern LOG_IN = Pattern.compile("\\S* (?:as \\S* )?on (.{1,64}?)(?: using .*)?");
    private static final int MOST_CONNECTIONS = 50_000;

    private final Workload workload;
    private final PendingText text = new PendingText();
    private final Map<Long, String> databases = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumSize(MOST_CONNECTIONS)
            .<Long, String>build()
            .asMap();
    private long connection;
    private @Nullable String command;

    GeneralLog(Workload workload) {
        this.workload = workload;
    }

    @Override
    public void accept(String line) {
        Matcher entry = ENTRY.matcher(line);
        if (entry.lookingAt()) {
            finish();
            connection = Long.parseLong(entry.group(1));
            command = entry.group(2).strip();
            text.add(line.substring(entry.end()));
        } else if (isStatement()) {
            text.add(line);
        } else if (!"Prepare".equals(command) && !line.isBlank()) {
            workload.unreadable(1);
        }
    }

    private boolean isStatement() {
        return "Query".equals(command) || "Execute".equals(command);
    }

    @Override
    public void finish() {
        Sample sample = text.take(databases.get(connection));
        if (isStatement()) {
            use(LogFormat.used(sample.sql(), workload.syntax()));
            workload.add(sample, 1, Double.NaN);
        } else if ("Init DB".equals(command)) {
            use(sample.sql());
        } else if ("Quit".equals(command) || "Connect".equals(command) || "Change user".equals(command)) {
            databases.remove(connection);
            Matcher logIn = LOG_IN.matcher(sample.sql());
            use(logIn.matches() && !logIn.group(1).startsWith(" using ") ? logIn.group(1) : null);
        }
        command = null;
    }

    private void use(@Nullable String database) {
        if (database != null && database.length() <= Workload.LONGEST_NAME) {
            databases.put(connection, database);
        }
    }
}

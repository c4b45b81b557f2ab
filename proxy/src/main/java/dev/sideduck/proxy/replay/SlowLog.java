package dev.sideduck.proxy.replay;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the <a href="https://dev.mysql.com/doc/refman/8.4/en/slow-query-log.html">slow query log</a>. */
final class SlowLog implements LogFormat {
    static final String TIMES = "# Query_time: ";
    private static final Pattern SECONDS = Pattern.compile(TIMES + "(\\d{1,12}(?:\\.\\d+)?)");
    private static final Pattern FIRST_HEADER =
            Pattern.compile("# Time: (?:\\d{4}-\\d\\d-\\d\\dT|\\d{6} +)\\d\\d?:\\d\\d:|# User@Host: |" + TIMES);
    private static final Pattern SCHEMA = Pattern.compile("# (?:Thread_id: \\d+ +)?Schema: (.*?)(?:  .*)?");
    private static final Pattern CONTEXT = Pattern.compile("SET (?:\\w+=\\d+,)*timestamp=[\\d.]+;");

    private final Workload workload;
    private final PendingText text = new PendingText();

    /** The server writes {@code use} only when the database is not that of the entry before. */
    private @Nullable String database;

    private double seconds = Double.NaN;
    private boolean contextRead;

    /** The server ends each statement with a semicolon, so what follows the last one belongs to none. */
    private int endOfStatement;

    private long linesAfterEnd;

    SlowLog(Workload workload) {
        this.workload = workload;
    }

    @Override
    public void accept(String line) {
        if (line.startsWith("# ") && FIRST_HEADER.matcher(line).lookingAt()) {
            finish();
        }
        if (text.lines() == 0 && line.startsWith("#") && (!contextRead || line.startsWith("# administrator command"))) {
            header(line);
        } else if (Double.isNaN(seconds)) {
            workload.unreadable(line.isBlank() ? 0 : 1);
        } else if (text.lines() == 0 && !contextRead && line.startsWith("use ") && line.endsWith(";")) {
            String name = line.substring("use ".length(), line.length() - 1);
            database = name.startsWith("`") ? LogFormat.used(line, workload.syntax()) : name;
        } else if (text.lines() == 0 && !contextRead && CONTEXT.matcher(line).matches()) {
            contextRead = true;
        } else {
            text.add(line);
            if (line.endsWith(";") || PendingText.isCut(line)) {
                endOfStatement = text.length();
                linesAfterEnd = 0;
            } else if (!line.isBlank()) {
                linesAfterEnd++;
            }
        }
    }

    private void header(String line) {
        Matcher time = SECONDS.matcher(line);
        if (time.lookingAt()) {
            seconds = Double.parseDouble(time.group(1));
        } else if (line.contains("Schema: ")) {
            Matcher schema = SCHEMA.matcher(line);
            database = schema.matches() && !schema.group(1).isEmpty() ? schema.group(1) : database;
        }
    }

    @Override
    public void finish() {
        text.keep(endOfStatement);
        workload.add(text.take(database), 1, seconds);
        workload.unreadable(linesAfterEnd);
        seconds = Double.NaN;
        contextRead = false;
        endOfStatement = 0;
        linesAfterEnd = 0;
    }
}

package dev.sideduck.proxy.replay;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.syntax.Lexer;
import dev.sideduck.mysql.syntax.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads statements that end with semicolons, as the {@code mysql} client does, or that have a line each. */
final class StatementFile implements LogFormat {
    private static final Pattern DELIMITER = Pattern.compile("(?i)\\s*DELIMITER\\s+(\\S+)\\s*");
    private static final Pattern SEMICOLON = Pattern.compile(";\\s*(?:$|--|#)");
    private static final Pattern STARTS_LINE = Pattern.compile("(?i)\\(?(?:SELECT|INSERT|UPDATE|DELETE|USE)\\b.*");
    private static final List<String> OPENERS = List.of("'", "\"", "`", "/*");

    private final Workload workload;
    private final PendingText text = new PendingText();
    private final boolean lineEach;
    private @Nullable String database;
    private String delimiter = ";";

    /** What opened the quote or the comment in which the last line ended. */
    private String open = "";

    StatementFile(Workload workload, List<String> start) {
        this.workload = workload;
        this.lineEach = start.stream().noneMatch(line -> SEMICOLON.matcher(line).find())
                && 2 * start.stream().filter(STARTS_LINE.asMatchPredicate()).count()
                        > start.stream()
                                .filter(line -> !line.isBlank() && !line.matches("(--|#).*"))
                                .count();
    }

    @Override
    public void accept(String line) {
        Matcher change = DELIMITER.matcher(line);
        if (open.isEmpty() && change.matches()) {
            finish();
            delimiter = change.group(1);
        } else if (!delimiter.equals(";")) {
            String content = line.stripTrailing();
            boolean ends = content.endsWith(delimiter);
            text.add(ends ? content.substring(0, content.length() - delimiter.length()) : line);
            finishIf(ends);
        } else {
            int start = 0;
            for (int semicolon : semicolons(line)) {
                text.add(line.substring(start, semicolon));
                emit();
                start = semicolon + 1;
            }
            text.add(line.substring(start));
            finishIf(lineEach || PendingText.isCut(line));
        }
    }

    /** Each line is split by itself, with the quote that the last one left open, so that time stays linear. */
    private List<Integer> semicolons(String line) {
        String resumed = open.isEmpty() ? "" : open + " ";
        List<Integer> found = new ArrayList<>();
        open = "";
        if (!scan(resumed + line + "\n", found)) {
            open = OPENERS.stream()
                    .filter(opener -> scan(resumed + line + "\n" + opener.replace("/*", "*/"), new ArrayList<>()))
                    .findFirst()
                    .orElse("");
        }
        found.replaceAll(at -> at - resumed.length());
        return found;
    }

    /** False if a quote or a comment is left open. */
    private boolean scan(String sql, List<Integer> semicolons) {
        try {
            Lexer lexer = new Lexer(sql, workload.syntax());
            for (Token token = lexer.next(); token != null; token = lexer.next()) {
                if (token.is(";")) {
                    semicolons.add(token.start());
                }
            }
            return true;
        } catch (QueryException leftOpen) {
            return false;
        }
    }

    private void finishIf(boolean ends) {
        if (ends) {
            finish();
        }
    }

    @Override
    public void finish() {
        open = "";
        emit();
    }

    private void emit() {
        Sample sample = text.take(database);
        String used = LogFormat.used(sample.sql(), workload.syntax());
        database = Objects.toString(used, database);
        workload.add(sample, 1, Double.NaN);
    }
}

package dev.sideduck.proxy.replay;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.syntax.Syntax;
import dev.sideduck.mysql.syntax.Token;
import dev.sideduck.mysql.syntax.Tokens;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns the lines of one kind of file into the statements of a workload. */
sealed interface LogFormat permits SlowLog, GeneralLog, StatementFile {
    /** The three lines that a server writes whenever it opens a log. */
    Pattern BANNER =
            Pattern.compile("[^\\t]*, Version: .* started with:|(?i:Tcp port: \\d+.*)|Time\\s+Id Command\\s+Argument");

    void accept(String line);

    /** Ends the statement that is being read. */
    void finish();

    /** Reads a whole file, in the format that its start shows. {@code progress} hears how many bytes are done. */
    static void read(InputStream file, Workload workload, LongConsumer progress) throws IOException {
        LogLines lines = new LogLines(file);
        LogFormat format = detect(lines.start().lines().toList(), workload);
        for (String line = lines.next(); line != null; line = lines.next()) {
            if ((line.startsWith("T") || line.endsWith(" started with:"))
                    && BANNER.matcher(line).matches()) {
                format.finish();
            } else {
                format.accept(line);
            }
            progress.accept(lines.bytesRead());
        }
        format.finish();
        workload.unreadable(lines.isUnfinished() ? 1 : 0);
    }

    private static LogFormat detect(List<String> start, Workload workload) {
        for (String line : start) {
            if (line.startsWith(SlowLog.TIMES)) {
                return new SlowLog(workload);
            } else if (GeneralLog.ENTRY.matcher(line).lookingAt()) {
                return new GeneralLog(workload);
            }
        }
        return new StatementFile(workload, start);
    }

    /** The database that a USE names; null for any other statement. */
    static @Nullable String used(String sql, Syntax syntax) {
        if (!sql.regionMatches(true, 0, "use", 0, 3)
                && !sql.startsWith("/")
                && !sql.startsWith("-")
                && !sql.startsWith("#")) {
            return null;
        }
        try {
            List<Token> tokens = Tokens.first(3, sql, syntax).list();
            return tokens.size() == 2 && tokens.get(0).is("USE") ? tokens.get(1).text() : null;
        } catch (QueryException openQuote) {
            return null;
        }
    }
}

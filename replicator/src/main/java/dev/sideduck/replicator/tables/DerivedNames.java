package dev.sideduck.replicator.tables;

import dev.sideduck.mysql.schema.TableName;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells by a table's name whose rows it may hold, so that what is hidden there stays hidden here. */
public final class DerivedNames {
    // How pt-online-schema-change, gh-ost, Spirit, LHM and Facebook's OSC name their copies of a table.
    private static final List<Pattern> SHADOW_NAMES = Stream.of(
                    "_(.+)_(?:new|old|gho|del)",
                    "_+(.+?)(?:_\\d{14})?_(?:new|old|gho|del)",
                    "lhmn_(.+)",
                    "lhma_(?:\\d+_)+(.+)",
                    "__osc_(?:new|old|chg)_(.+)")
            .map(Pattern::compile)
            .toList();

    private DerivedNames() {}

    /** The tables that this one may be about to replace, or have been. */
    static Stream<TableName> shadowed(TableName name) {
        return SHADOW_NAMES.stream()
                .map(pattern -> pattern.matcher(name.table()))
                .filter(Matcher::matches)
                .map(match -> new TableName(name.database(), match.group(1)));
    }

    /** The tables of which this one may be the history, the shadow, or both. */
    public static List<TableName> originalsOf(TableName name) {
        String table = name.table();
        if (!table.endsWith(HistoryTable.SUFFIX)) {
            return shadowed(name).toList();
        }
        TableName base =
                new TableName(name.database(), table.substring(0, table.length() - HistoryTable.SUFFIX.length()));
        return Stream.concat(Stream.of(base), shadowed(base)).toList();
    }
}

package dev.sideduck.replicator.apply;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.TextFact;
import dev.sideduck.replicator.position.FileOffset;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A staging table that has all its rows.
 *
 * @param exactlyAt the position of its one snapshot; null if its parts are of unknown moments since spooling began
 */
public record FinishedCopy(
        TableName table,
        long id,
        long rows,
        Set<TextFact> textFacts,
        @Nullable FileOffset exactlyAt) {}

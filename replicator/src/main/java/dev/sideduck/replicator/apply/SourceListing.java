package dev.sideduck.replicator.apply;

import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.StoredFunction;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.View;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What the source has of a selection, by name.
 *
 * @param leftOut what it has but cannot be replicated, with the reasons
 */
public record SourceListing(
        String fingerprint,
        Map<String, Collation> databases,
        Set<TableName> tables,
        List<View> views,
        List<StoredFunction> functions,
        Map<TableName, String> leftOut,
        long moment) {}

package dev.sideduck.replicator.inspect;

import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the source says today about one table and our account.
 *
 * @param engine null if the table is gone, or hidden from the account
 * @param wholeTable whether the account may read every column; for a table that is gone, whether it could have
 * @param readableColumns the columns that it may read, where those are not all
 * @param refusal why the table cannot be fed from the binlog, with the remedy
 */
public record TableAccess(
        @Nullable String engine, boolean wholeTable, Set<String> readableColumns, Optional<String> refusal) {}

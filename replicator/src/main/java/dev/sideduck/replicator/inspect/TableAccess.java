package dev.sideduck.replicator.inspect;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the source says today about one table or view and our account.
 *
 * @param engine null for a view, and for a table that is gone or hidden from the account
 * @param readable whether the account may read every column; for a table that is gone, whether it could have
 * @param refusal why it cannot be fed from the binlog, with the remedy
 */
public record TableAccess(@Nullable String engine, boolean readable, Optional<String> refusal) {}

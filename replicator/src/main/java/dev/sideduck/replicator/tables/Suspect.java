package dev.sideduck.replicator.tables;

import dev.sideduck.mysql.schema.TableName;

/**
 * The table that gave a batch most of its work, and so the likeliest cause if the batch keeps failing.
 *
 * @param inCopy whether the work was that of finishing its copy, which does not belong to one place in the binlog
 */
public record Suspect(TableName table, boolean inCopy) {}

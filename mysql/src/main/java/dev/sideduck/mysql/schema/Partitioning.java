package dev.sideduck.mysql.schema;

import java.util.List;

/**
 * How RANGE or LIST partitions divide a table's rows, in MySQL's SQL.
 *
 * @param expression what is compared with the partitions' values
 */
public record Partitioning(String expression, boolean byList, List<Partition> partitions) {
    /** The values are the list's, or else the range's one upper bound, which may be MAXVALUE. */
    public record Partition(String name, List<String> values) {}
}

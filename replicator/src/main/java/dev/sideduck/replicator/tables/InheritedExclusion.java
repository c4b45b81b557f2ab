package dev.sideduck.replicator.tables;

import dev.sideduck.mysql.schema.TableName;

/**
 * A column that no rule names, and that holds the values of one that a rule excludes. It stays out of the copy for as
 * long as that rule stands.
 */
public record InheritedExclusion(TableName table, String column, TableName origin, String originColumn) {}

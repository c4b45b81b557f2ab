package dev.sideduck.proxy.sql;

import dev.sideduck.mysql.schema.TableName;
import java.util.List;
import java.util.Set;

/**
 * A query for DuckDB. It has no parameters, and its columns match {@code columns} by position.
 *
 * @param tables the stored tables that it reads, by their source names
 * @param reusable whether the same text, parameters, settings, user and catalog version always translate to this
 * @param deterministic whether it is reusable and the same rows in {@code tables} always give the same answer
 */
public record Translation(
        String sql, List<OutputColumn> columns, Set<TableName> tables, boolean reusable, boolean deterministic) {}

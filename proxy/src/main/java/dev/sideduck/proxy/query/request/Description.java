package dev.sideduck.proxy.query.request;

import dev.sideduck.proxy.sql.OutputColumn;
import java.util.List;

/** A statement that has not run. The columns' types may change once its parameters are known. */
public record Description(List<OutputColumn> columns, int parameterCount) {}

package dev.sideduck.proxy.sql.function;

import dev.sideduck.proxy.sql.expr.JavaFunction;
import java.util.List;

/**
 * Related functions, under the title that the documentation gives them.
 *
 * @param javaFunctions those that their SQL calls
 */
public record Family(String title, List<SqlFunction> functions, List<JavaFunction> javaFunctions) {}

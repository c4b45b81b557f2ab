/** Makes a plan of a request: by translation in MySQL's dialect, and by checking in DuckDB's. */
@NullMarked
package dev.sideduck.proxy.query.planning;

import org.jspecify.annotations.NullMarked;

/** A connection's temporary tables. Their rows lie in files of their own, and DuckDB gets them for each query that reads them. */
@NullMarked
package dev.sideduck.proxy.temporary;

import org.jspecify.annotations.NullMarked;

/** Describes the replicated tables in MySQL's terms, for information_schema and SHOW. */
@NullMarked
package dev.sideduck.proxy.metadata;

import org.jspecify.annotations.NullMarked;

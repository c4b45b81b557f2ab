/** Turns statements found in the binlog into changes to tracked schemas: parse, then resolve. */
@NullMarked
package dev.sideduck.replicator.ddl;

import org.jspecify.annotations.NullMarked;

/** Connections to the MySQL server, and what it says about its binlog. */
@NullMarked
package dev.sideduck.replicator.source;

import org.jspecify.annotations.NullMarked;

/** Each table's state and its transitions, without I/O or threads. */
@NullMarked
package dev.sideduck.replicator.tables;

import org.jspecify.annotations.NullMarked;

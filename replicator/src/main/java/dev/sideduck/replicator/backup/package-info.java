/** Backups of the copy as of one commit, and starting an empty data directory from one. */
@NullMarked
package dev.sideduck.replicator.backup;

import org.jspecify.annotations.NullMarked;

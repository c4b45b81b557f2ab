/** What the rest of Sideduck sees of the copy: its settings, its status and a way to read it. */
@NullMarked
package dev.sideduck.replicator;

import org.jspecify.annotations.NullMarked;

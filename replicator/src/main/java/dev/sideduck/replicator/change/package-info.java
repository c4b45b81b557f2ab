/** What happens to tables, as immutable values that do not know who consumes them. */
@NullMarked
package dev.sideduck.replicator.change;

import org.jspecify.annotations.NullMarked;

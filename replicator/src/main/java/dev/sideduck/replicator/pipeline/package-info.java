/** One connected spell of replication, from finding the place to go on to the first failure. */
@NullMarked
package dev.sideduck.replicator.pipeline;

import org.jspecify.annotations.NullMarked;

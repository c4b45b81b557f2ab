/** Cursors over byte arrays, for decoding without an object per value. */
@NullMarked
package dev.sideduck.replicator.bytes;

import org.jspecify.annotations.NullMarked;

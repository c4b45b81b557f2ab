/** Seeded traffic for a source: random schemas, writes and schema changes, and transfers that keep a total. */
@NullMarked
package dev.sideduck.testkit.random;

import org.jspecify.annotations.NullMarked;

/** A sample shop on a throwaway server, with Sideduck beside it. */
@NullMarked
package dev.sideduck.testkit.demo;

import org.jspecify.annotations.NullMarked;

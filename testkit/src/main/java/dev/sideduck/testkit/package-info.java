/** Throwaway servers, a faulty network, the sidecar as a process, and comparison of results. */
@NullMarked
package dev.sideduck.testkit;

import org.jspecify.annotations.NullMarked;

/** Prometheus metrics and the probes. No other package knows the Prometheus client. */
@NullMarked
package dev.sideduck.proxy.metrics;

import org.jspecify.annotations.NullMarked;

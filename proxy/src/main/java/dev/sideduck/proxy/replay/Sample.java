package dev.sideduck.proxy.replay;

import org.jspecify.annotations.Nullable;

/**
 * One statement as it was logged.
 *
 * @param database its default database; null if the log does not say
 * @param whole false if the text was cut short, or had bytes that are not UTF-8
 */
record Sample(String sql, @Nullable String database, boolean whole) {}

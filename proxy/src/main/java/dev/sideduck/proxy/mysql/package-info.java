/** The MySQL-protocol server: log-in, commands and prepared statements. */
@NullMarked
package dev.sideduck.proxy.mysql;

import org.jspecify.annotations.NullMarked;

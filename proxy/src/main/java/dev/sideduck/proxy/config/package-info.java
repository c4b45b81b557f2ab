/** Reads the settings from flags, variables and the config file. */
@NullMarked
package dev.sideduck.proxy.config;

import org.jspecify.annotations.NullMarked;

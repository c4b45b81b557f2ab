/** Where log events go: the console, and a short memory for the status page. */
@NullMarked
package dev.sideduck.proxy.log;

import org.jspecify.annotations.NullMarked;

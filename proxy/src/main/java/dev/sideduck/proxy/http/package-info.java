/** The HTTP API and the status page. */
@NullMarked
package dev.sideduck.proxy.http;

import org.jspecify.annotations.NullMarked;

/** The messages of MySQL's client/server protocol, and their Netty codecs. */
@NullMarked
package dev.sideduck.protocol.mysql;

import org.jspecify.annotations.NullMarked;

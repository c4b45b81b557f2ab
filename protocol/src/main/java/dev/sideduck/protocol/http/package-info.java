/** HTTP/1.1 on Netty: routes, requests, streamed responses and the API's messages. */
@NullMarked
package dev.sideduck.protocol.http;

import org.jspecify.annotations.NullMarked;

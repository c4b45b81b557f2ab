/** What is asked of the copy, and the plan that is made of it. */
@NullMarked
package dev.sideduck.proxy.query.request;

import org.jspecify.annotations.NullMarked;

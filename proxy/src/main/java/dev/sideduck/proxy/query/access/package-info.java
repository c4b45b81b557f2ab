/** What a table's name stands for to one user: grants, row filters, views and temporary tables. */
@NullMarked
package dev.sideduck.proxy.query.access;

import org.jspecify.annotations.NullMarked;

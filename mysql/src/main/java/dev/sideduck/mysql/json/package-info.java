/** JSON values, their text and their paths, as MySQL has them. */
@NullMarked
package dev.sideduck.mysql.json;

import org.jspecify.annotations.NullMarked;

/** MySQL's collations, from the weights that its servers give to each character. */
@NullMarked
package dev.sideduck.mysql.collation;

import org.jspecify.annotations.NullMarked;

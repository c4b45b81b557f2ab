/** Numbers and times as MySQL writes them, and as it reads them from text. */
@NullMarked
package dev.sideduck.mysql.text;

import org.jspecify.annotations.NullMarked;

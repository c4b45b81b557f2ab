/** What readers see: the latest commit, its catalog and its lag. */
@NullMarked
package dev.sideduck.replicator.view;

import org.jspecify.annotations.NullMarked;

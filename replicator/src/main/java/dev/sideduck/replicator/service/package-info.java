/** Puts the replicator's parts together, for the program that runs it. */
@NullMarked
package dev.sideduck.replicator.service;

import org.jspecify.annotations.NullMarked;

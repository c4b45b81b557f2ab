package dev.sideduck.replicator.store;

import dev.sideduck.replicator.position.Position;

/**
 * How far the copy has come.
 *
 * @param sourceIdentity the server whose files the position names
 */
public record StoredPosition(String sourceIdentity, Position position) {}

package dev.sideduck.replicator.binlog;

/**
 * Where rows were first changed, which a replica keeps when it logs them again.
 *
 * @param second when the statement began, by that server's clock
 */
public record Origin(long serverId, long second) {}

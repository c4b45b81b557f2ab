package dev.sideduck.proxy.statement;

import dev.sideduck.proxy.metadata.InformationSchema;
import dev.sideduck.proxy.query.QueryService;

/** What the statements of all connections share. */
public record Server(QueryService queries, InformationSchema schema, Processes processes) {}

package dev.sideduck.replicator.pipeline;

import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.replicator.apply.Writer;
import dev.sideduck.replicator.compact.Rewriter;
import dev.sideduck.replicator.source.SourceConnections;
import dev.sideduck.replicator.types.Charsets;

/** A session's source and writer, for work that outlives sessions. Both stop answering when the session ends. */
public record ActiveSession(
        SourceConnections connections,
        SourceServer server,
        Charsets charsets,
        Writer writer,
        Rewriter rewriter,
        long mostRowBytes) {}

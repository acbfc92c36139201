package io.tidemark.processor.node;

import io.tidemark.processor.commit.Writer;
import io.tidemark.processor.feed.Feeds;
import io.tidemark.processor.foreign.ForeignTopics;
import io.tidemark.processor.read.Snapshots;
import io.tidemark.processor.retention.Retention;
import io.tidemark.processor.transaction.Transactions;
import io.tidemark.schemas.registry.SchemaRegistry;

/** The parts of a node that has started. */
record Engine(
    Snapshots snapshots,
    Writer writer,
    Transactions transactions,
    Feeds feeds,
    ForeignTopics foreign,
    Retention retention,
    SchemaRegistry registry) {}

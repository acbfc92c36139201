package io.tidemark.processor.commit;

import io.tidemark.processor.catalog.Catalog;
import io.tidemark.processor.catalog.CatalogEntry;
import io.tidemark.processor.catalog.Commit;
import io.tidemark.processor.catalog.Identity;
import io.tidemark.processor.catalog.Project;
import io.tidemark.processor.catalog.Schema;
import io.tidemark.processor.store.KafkaSettings;
import io.tidemark.processor.store.ProjectNames;
import io.tidemark.processor.store.Sharding;
import io.tidemark.processor.topic.TopicSettings;
import io.tidemark.processor.topic.Topics;
import io.tidemark.processor.work.Health;
import io.tidemark.schemas.codec.UnreadableRecordException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A project's own topics, and the right to write them. For one thread at a time. */
public final class ProjectLog implements AutoCloseable {
  private final KafkaSettings kafka;
  private final ProjectNames names;
  private final Topics topics;
  private final Health health;
  private @Nullable TransactionalLog log;

  public ProjectLog(KafkaSettings kafka, ProjectNames names, Topics topics, Health health) {
    this.kafka = kafka;
    this.names = names;
    this.topics = topics;
    this.health = health;
  }

  /** Takes over the project, first creating it with so many shards at that time if it is new. */
  public Catalog open(int shards, long now) {
    Map<String, String> existing = topics.list();
    if (!existing.containsKey(names.catalog())) {
      if (existing.containsKey(names.journal())) {
        throw lost(names.catalog());
      }
      topics.create(names.catalog(), 1, TopicSettings.CATALOG);
    }
    Optional<Catalog> found = fenceAndLoad();
    Catalog catalog = found.orElseGet(() -> create(shards, now));
    if (!catalog.project().hash().equals(Sharding.HASH)) {
      throw health.unreadable(
          "The project's record",
          new UnreadableRecordException("its hash is from a newer release"));
    }
    Map.of(names.journal(), TopicSettings.JOURNAL, names.changelog(), TopicSettings.CHANGELOG)
        .forEach(
            (topic, settings) -> {
              if (!existing.containsKey(topic)) {
                if (catalog.commit().number() > 1) {
                  throw lost(topic);
                }
                topics.create(topic, catalog.project().shards(), settings);
              }
            });
    return catalog;
  }

  /** Replaces the producer, which settles its transaction, and reads what came of that. */
  Catalog reopen() {
    return fenceAndLoad().orElseThrow(() -> lost(names.catalog()));
  }

  TransactionalLog log() {
    return Objects.requireNonNull(log);
  }

  @Override
  public void close() {
    if (log != null) {
      log.close();
      log = null;
    }
  }

  private Optional<Catalog> fenceAndLoad() {
    close();
    log = new TransactionalLog(kafka, names);
    return new CatalogLoader(kafka, topics, names.catalog(), health).load();
  }

  private Catalog create(int shards, long now) {
    Catalog catalog = Catalog.EMPTY;
    log().begin();
    for (CatalogEntry entry :
        List.of(
            new Project(names.project(), UUID.randomUUID().toString(), shards, Sharding.HASH),
            new Schema(new Identity(1, Identity.PROJECT, Schema.DEFAULT, now, now)),
            new Commit(1, now, 2, Collections.nCopies(shards, 0L)))) {
      log().sendCatalog(1, entry.entryKey(), entry);
      catalog = catalog.with(entry);
    }
    log().commit();
    return catalog;
  }

  private RuntimeException lost(String topic) {
    return health.stop(
        "Topic "
            + topic
            + " is missing or empty, and holds part of project '"
            + names.project()
            + "'. Restore it from a backup, or delete the project's other topics to start afresh.",
        new IllegalStateException(topic));
  }
}

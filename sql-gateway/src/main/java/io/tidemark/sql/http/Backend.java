package io.tidemark.sql.http;

import io.tidemark.processor.node.Database;
import io.tidemark.sql.session.Gateway;
import java.util.Map;

/** What requests run on. */
record Backend(Database database, Gateway gateway) {
  Map<String, String> health() {
    return Map.of("status", "ready");
  }
}

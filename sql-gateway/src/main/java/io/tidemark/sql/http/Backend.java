package io.tidemark.sql.http;

import io.tidemark.processor.node.Cluster;
import io.tidemark.processor.node.Database;
import io.tidemark.schemas.error.ErrorCode;
import io.tidemark.sql.session.Gateway;
import java.util.List;

/** What requests run on. */
record Backend(Database database, Gateway gateway, Forwarder forwarder) {
  /** The body of {@code /health}. */
  record Health(String status, String role, int nodes, List<Integer> shards) {}

  /** Throws UNAVAILABLE while a statement would have to wait for a writer or a shard. */
  Health health() {
    Cluster.Status status = database.cluster().status();
    if (status.problem().isPresent()) {
      throw ErrorCode.UNAVAILABLE.error(status.problem().get());
    }
    return new Health(
        "ready", status.isWriter() ? "writer" : "follower", status.nodes(), status.shards());
  }
}

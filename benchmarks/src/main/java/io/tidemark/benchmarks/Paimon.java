package io.tidemark.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.catalog.CatalogContext;
import org.apache.paimon.catalog.CatalogFactory;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.disk.IOManager;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.types.DataTypes;

/** Apache Paimon, a library, in this process and on the local file system. It never syncs. */
final class Paimon implements Contender {
  private static final String DATABASE = "benchmark";

  private final Catalog catalog;
  final IOManager scratch;

  Paimon(Path directory) throws Exception {
    catalog =
        CatalogFactory.createCatalog(
            CatalogContext.create(
                new org.apache.paimon.fs.Path(directory.resolve("data").toUri())));
    catalog.createDatabase(DATABASE, false);
    scratch = IOManager.create(directory.toString());
  }

  @Override
  public Table create(String name) throws Exception {
    return create(name, "lookup");
  }

  Table create(String name, String changelogProducer) throws Exception {
    Identifier id = Identifier.create(DATABASE, name);
    Schema schema =
        Schema.newBuilder()
            .column("id", DataTypes.BIGINT())
            .column("customer", DataTypes.BIGINT())
            .column("status", DataTypes.STRING())
            .column("amount", DataTypes.BIGINT())
            .column("note", DataTypes.STRING())
            .primaryKey("id")
            .option("bucket", "1")
            .option("changelog-producer", changelogProducer)
            .build();
    catalog.createTable(id, schema, false);
    return new PaimonTable(this, (FileStoreTable) catalog.getTable(id));
  }

  @Override
  public void close() throws IOException {
    try {
      scratch.close();
      catalog.close();
    } catch (Exception e) {
      throw new IOException(e);
    }
  }
}

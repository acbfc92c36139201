package io.tidemark.connect.interop;

import static io.tidemark.connect.TestServer.sql;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.connect.Manual;
import io.tidemark.connect.TestServer;
import io.tidemark.connect.Worker;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.hadoop.HadoopCatalog;
import org.apache.iceberg.types.Types;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Iceberg's own sink reads a table's topic through the converter. */
class IcebergIT {
  private static final Schema COLUMNS =
      new Schema(
          Types.NestedField.optional(1, "id", Types.LongType.get()),
          Types.NestedField.optional(2, "total", Types.DecimalType.of(38, 2)),
          Types.NestedField.optional(3, "day", Types.DateType.get()),
          Types.NestedField.optional(4, "at", Types.TimestampType.withZone()));

  @Test
  void rowsReachIcebergWithEveryDigit(@TempDir Path warehouse) throws Exception {
    try (Worker worker = Worker.withTestLibraries();
        Admin admin = Admin.create(TestServer.kafka(Map.of()));
        HadoopCatalog lake = new HadoopCatalog(new Configuration(), warehouse.toString())) {
      admin.createTopics(List.of(new NewTopic("control-iceberg", 1, (short) 1))).all().get();
      Table table = lake.createTable(TableIdentifier.of("lake", "sales"), COLUMNS);
      sql(
          "default",
          """
          CREATE SCHEMA IF NOT EXISTS shop;
          CREATE TABLE shop.sales (id BIGINT, total DECIMAL(38,2), day DATE, at TIMESTAMP);
          INSERT INTO shop.sales VALUES
            (1, 123456789012345678901234567890123456.78, '2026-01-31', '2026-01-31 08:00:00.000001');
          ALTER TABLE shop.sales ADD COLUMN note STRING;
          INSERT INTO shop.sales VALUES (2, NULL, NULL, NULL, 'new')
          """);
      Map<String, String> settings = Manual.connector("sales-to-iceberg", TestServer.url());
      settings.put("iceberg.catalog.warehouse", warehouse.toString());
      settings.put("iceberg.control.commit.interval-ms", "2000");
      worker.add(settings);

      worker
          .await()
          .untilAsserted(
              () ->
                  assertThat(rows(table))
                      .containsExactlyInAnyOrder(
                          "Record(1, 123456789012345678901234567890123456.78, 2026-01-31,"
                              + " 2026-01-31T08:00:00.000001Z, null)",
                          "Record(2, null, null, null, new)"));
    }
  }

  private static List<String> rows(Table table) throws IOException {
    table.refresh();
    List<String> rows = new ArrayList<>();
    try (var records = IcebergGenerics.read(table).build()) {
      records.forEach(record -> rows.add(record.toString()));
    }
    return rows;
  }
}

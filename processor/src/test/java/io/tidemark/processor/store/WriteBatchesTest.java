package io.tidemark.processor.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.junit.jupiter.api.Test;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.WriteBatch;

class WriteBatchesTest {
  @Test
  void theBytesAreThoseThatRocksDbWouldWrite() throws RocksDBException {
    RocksDB.loadLibrary();
    Random random = new Random(1);
    List<KeyValue<Bytes, byte[]>> entries = new ArrayList<>();
    try (WriteBatch expected = new WriteBatch()) {
      for (int length : List.of(0, 1, 127, 128, 16_383, 16_384, 1 << 21)) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        entries.add(KeyValue.pair(Bytes.wrap(bytes), bytes));
        expected.put(bytes, bytes);
        entries.add(KeyValue.pair(Bytes.wrap(bytes), null));
        expected.delete(bytes);
      }
      try (WriteBatch actual = WriteBatches.of(entries)) {
        assertThat(actual.data()).isEqualTo(expected.data());
      }
    }
  }
}

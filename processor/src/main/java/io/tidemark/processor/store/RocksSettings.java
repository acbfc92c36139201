package io.tidemark.processor.store;

import java.util.List;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.CompressionType;
import org.rocksdb.DataBlockIndexType;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.WriteOptions;

/** The native options and the block cache that a node's stores share. */
final class RocksSettings implements AutoCloseable {
  private static final long CACHE_BYTES = 256L << 20;
  private static final long MEMTABLE_BYTES = 32L << 20;

  private final LRUCache cache;
  private final BloomFilter filter;
  private final Options options;
  private final WriteOptions writes;

  RocksSettings() {
    RocksDB.loadLibrary();
    cache = new LRUCache(CACHE_BYTES);
    filter = new BloomFilter(10);
    options = new Options();
    options
        .setCreateIfMissing(true)
        .setTableFormatConfig(
            new BlockBasedTableConfig()
                .setBlockCache(cache)
                .setFilterPolicy(filter)
                .setDataBlockIndexType(DataBlockIndexType.kDataBlockBinaryAndHash))
        // The first level's files are soon rewritten, so compressing them would save little.
        .setCompressionPerLevel(
            List.of(CompressionType.NO_COMPRESSION, CompressionType.LZ4_COMPRESSION))
        .setWriteBufferSize(MEMTABLE_BYTES)
        .setMaxWriteBufferNumber(3)
        .setMemtablePrefixBloomSizeRatio(0.05)
        .setMemtableWholeKeyFiltering(true)
        .setInfoLogLevel(InfoLogLevel.WARN_LEVEL)
        .setKeepLogFileNum(2);
    // The changelog is the write-ahead log: a crash falls back to the last flush, and replays.
    writes = new WriteOptions();
    writes.setDisableWAL(true);
  }

  Options options() {
    return options;
  }

  WriteOptions writes() {
    return writes;
  }

  @Override
  public void close() {
    writes.close();
    options.close();
    filter.close();
    cache.close();
  }
}

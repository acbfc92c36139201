package io.tidemark.sql.statement;

import io.tidemark.processor.work.Entry;
import io.tidemark.processor.work.SortedBuffer;
import io.tidemark.processor.work.Source;
import io.tidemark.processor.work.Workspace;
import io.tidemark.schemas.codec.ByteReader;
import io.tidemark.schemas.codec.ByteWriter;
import io.tidemark.schemas.codec.ValueCodec;
import io.tidemark.schemas.type.DataType;
import java.util.List;

/** Rows that wait in order, on disk when memory is short. Each value must be of its type. */
public final class WaitingRows implements AutoCloseable {
  private static final byte[] NO_KEY = {};

  private final List<DataType> types;
  private final SortedBuffer buffer;
  private final ByteWriter scratch = new ByteWriter();

  /** See {@link Workspace#reserve} for the purpose. */
  public WaitingRows(List<DataType> types, Workspace workspace, String purpose) {
    this.types = types;
    this.buffer = new SortedBuffer(workspace, purpose);
  }

  public void add(Object[] row) {
    scratch.reset();
    for (int i = 0; i < types.size(); i++) {
      ValueCodec.writeNullable(scratch, types.get(i), row[i]);
    }
    addEncoded(scratch.toArray());
  }

  /** Adds a row that {@link #encoded} gave. */
  public void addEncoded(byte[] row) {
    buffer.add(NO_KEY, row);
  }

  public long size() {
    return buffer.size();
  }

  public long bytes() {
    return buffer.bytes();
  }

  public Source<byte[]> encoded() {
    return buffer.read().map(Entry::value);
  }

  public Source<Object[]> read() {
    return encoded().map(this::decode);
  }

  private Object[] decode(byte[] bytes) {
    ByteReader in = new ByteReader(bytes);
    Object[] row = new Object[types.size()];
    for (int i = 0; i < row.length; i++) {
      row[i] = ValueCodec.readNullable(in, types.get(i));
    }
    return row;
  }

  @Override
  public void close() {
    buffer.close();
  }
}

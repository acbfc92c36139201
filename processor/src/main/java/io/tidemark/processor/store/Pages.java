package io.tidemark.processor.store;

import io.tidemark.processor.work.ByteRange;
import io.tidemark.processor.work.Errand;
import io.tidemark.processor.work.Source;
import org.jspecify.annotations.Nullable;

/**
 * The pages of a range. They start small, so a reader that stops early reads little. Once they are
 * full size, another thread fetches the next while the reader works on the last, so a long scan
 * reads its shards side by side.
 */
final class Pages implements Source<ShardView.Page> {
  private static final int MOST_ENTRIES = 2048;

  private final ShardView view;
  private final byte @Nullable [] end;
  private int limit = 32;
  private @Nullable Errand<ShardView.Page> following;

  Pages(ShardView view, ByteRange range) {
    this.view = view;
    end = range.to();
    following = fetch(range.from());
  }

  @Override
  public ShardView.@Nullable Page next() {
    if (following == null) {
      return null;
    }
    ShardView.Page page = following.result();
    boolean isLong = limit == MOST_ENTRIES;
    limit = Math.min(limit * 4, MOST_ENTRIES);
    following = page.isLast() ? null : fetch(page.next());
    if (following != null && isLong) {
      following.offer();
    }
    return page;
  }

  private Errand<ShardView.Page> fetch(byte[] from) {
    int entries = limit;
    return new Errand<>(() -> view.page(new ByteRange(from, end), entries));
  }
}

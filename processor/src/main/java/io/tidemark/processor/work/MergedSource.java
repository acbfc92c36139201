package io.tidemark.processor.work;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** Merges sorted sources. Of equal items, the one from the earlier source comes first. */
public final class MergedSource<T> implements Source<T> {
  private static final class Head<T> {
    final int rank;
    final Source<T> source;
    T item;

    Head(int rank, Source<T> source, T item) {
      this.rank = rank;
      this.source = source;
      this.item = item;
    }
  }

  private final PriorityQueue<Head<T>> heads;
  private final List<Source<T>> unopened;

  private MergedSource(List<Source<T>> sources, Comparator<? super T> order) {
    unopened = new ArrayList<>(sources);
    heads =
        new PriorityQueue<>(
            (a, b) -> {
              int result = order.compare(a.item, b.item);
              return result != 0 ? result : Integer.compare(a.rank, b.rank);
            });
  }

  public static <T> Source<T> of(List<Source<T>> sources, Comparator<? super T> order) {
    return sources.size() == 1 ? sources.get(0) : new MergedSource<>(sources, order);
  }

  @Override
  public @Nullable T next() {
    for (int rank = 0; rank < unopened.size(); rank++) {
      T first = unopened.get(rank).next();
      if (first != null) {
        heads.add(new Head<>(rank, unopened.get(rank), first));
      }
    }
    unopened.clear();
    Head<T> head = heads.poll();
    if (head == null) {
      return null;
    }
    T item = head.item;
    T following = head.source.next();
    if (following != null) {
      head.item = following;
      heads.add(head);
    }
    return item;
  }
}

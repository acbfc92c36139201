package io.tidemark.processor.work;

import java.util.Iterator;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Items pulled one at a time. */
@FunctionalInterface
public interface Source<T> {
  /** The next item, or null from the end on. */
  @Nullable T next();

  static <T> Source<T> of(Iterable<T> items) {
    Iterator<T> iterator = items.iterator();
    return () -> iterator.hasNext() ? iterator.next() : null;
  }

  default void forEach(Consumer<T> action) {
    for (T item = next(); item != null; item = next()) {
      action.accept(item);
    }
  }

  default <U> Source<U> map(Function<T, U> mapping) {
    return () -> {
      T item = next();
      return item == null ? null : mapping.apply(item);
    };
  }

  default Source<T> filter(Predicate<T> wanted) {
    return () -> {
      T item = next();
      while (item != null && !wanted.test(item)) {
        item = next();
      }
      return item;
    };
  }

  /** The items of each item's expansion, in turn. */
  default <U> Source<U> flatMap(Function<T, Source<U>> expansion) {
    Source<T> outer = this;
    return new Source<>() {
      private Source<U> inner = () -> null;

      @Override
      public @Nullable U next() {
        U item = inner.next();
        while (item == null) {
          T group = outer.next();
          if (group == null) {
            return null;
          }
          inner = expansion.apply(group);
          item = inner.next();
        }
        return item;
      }
    };
  }
}

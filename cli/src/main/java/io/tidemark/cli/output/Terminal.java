package io.tidemark.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import org.jline.utils.Signals;

/**
 * The process's standard streams, in UTF-8 whatever the locale, and its signals.
 *
 * @param interactive whether a person is typing and reading
 */
public record Terminal(InputStream in, PrintWriter out, PrintWriter err, boolean interactive) {
  /** Handles a signal until it is closed. */
  public interface Trap extends AutoCloseable {
    @Override
    void close();
  }

  @SuppressWarnings("SystemConsoleNull") // Java 17 has no other way to ask.
  public static Terminal system() {
    return new Terminal(
        System.in,
        writer(FileDescriptor.out),
        writer(FileDescriptor.err),
        System.console() != null);
  }

  private static PrintWriter writer(FileDescriptor stream) {
    return new PrintWriter(
        new BufferedWriter(new OutputStreamWriter(new FileOutputStream(stream), UTF_8), 1 << 16));
  }

  public void say(String line) {
    out.println(line);
    out.flush();
  }

  /** Writes to standard error, after whatever was written to standard output. */
  public void complain(String line) {
    out.flush();
    err.println(line);
    err.flush();
  }

  /** Runs the action on Ctrl-C, instead of ending the process. */
  public Trap onInterrupt(Runnable action) {
    return trap("INT", action);
  }

  /** Runs the action on SIGTERM, instead of ending the process. */
  public Trap onTerminate(Runnable action) {
    return trap("TERM", action);
  }

  private static Trap trap(String signal, Runnable action) {
    Object previous = Signals.register(signal, action);
    return () -> Signals.unregister(signal, previous);
  }
}

package io.tidemark.cli.shell;

import io.tidemark.cli.output.Terminal;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;

/** Reads lines until they make a request, runs it, and asks again. */
public final class Shell {
  private static final Pattern EXIT = Pattern.compile("(?i)\\s*(exit|quit|\\\\q)\\s*;?\\s*");

  private final Conversation conversation;
  private final Terminal terminal;

  // Guarded by this, because Ctrl-C arrives on another thread.
  private final StringBuilder typed = new StringBuilder();
  private boolean running;

  public Shell(Conversation conversation, Terminal terminal) {
    this.conversation = conversation;
    this.terminal = terminal;
  }

  /** Returns the exit status. */
  public int run() throws IOException {
    if (!conversation.connect()) {
      return 1;
    }
    terminal.say("End a statement with ';'. Ctrl-C cancels it, and Ctrl-D or 'exit' leaves.");
    BufferedReader lines =
        new BufferedReader(new InputStreamReader(terminal.in(), StandardCharsets.UTF_8));
    Terminal.Trap trap = terminal.onInterrupt(this::interrupt);
    try (trap) {
      prompt();
      for (String line = lines.readLine(); line != null && !isExit(line); line = lines.readLine()) {
        String request = add(line);
        if (!request.isEmpty()) {
          conversation.run(request);
        }
        prompt();
      }
    }
    terminal.say("");
    return 0;
  }

  private synchronized boolean isExit(String line) {
    return typed.length() == 0 && EXIT.matcher(line).matches();
  }

  /** Returns the request that this line completes, or nothing. */
  private synchronized String add(String line) {
    String text = typed.append(line).append('\n').toString();
    Script script = Script.of(text);
    if (script.isComplete()) {
      typed.setLength(0);
      running = !script.requests().isEmpty();
    }
    return running ? text : "";
  }

  private synchronized void prompt() {
    running = false;
    String name = "tidemark" + conversation.schema().map(schema -> ":" + schema).orElse("");
    terminal
        .out()
        .print(typed.length() == 0 ? name + "> " : " ".repeat(name.length() - 3) + "...> ");
    terminal.out().flush();
  }

  private synchronized void interrupt() {
    terminal.say("");
    if (running) {
      conversation.cancel();
    } else {
      typed.setLength(0);
      prompt();
    }
  }
}

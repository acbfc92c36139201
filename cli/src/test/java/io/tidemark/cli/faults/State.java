package io.tidemark.cli.faults;

import java.util.List;
import java.util.Map;

/**
 * All that a node says of the project, once nothing is being written.
 *
 * @param ledger in the order of its versions, like the archive
 * @param events without versions, since their history expires
 * @param unconsumed what the events' stream holds
 * @param descriptions the replies to statements about histories, streams and jobs
 */
record State(
    List<Entry> ledger,
    List<Entry> mirror,
    List<Entry> events,
    List<Entry> archive,
    List<Entry> unconsumed,
    History.Balances accounts,
    Map<String, String> descriptions) {}

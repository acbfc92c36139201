package io.tidemark.sql.syntax;

import io.tidemark.schemas.error.Position;
import io.tidemark.sql.syntax.grammar.TidemarkParser.RelationPrimaryContext;

/** One parsed item of a FROM clause, with its alias: the source of a MERGE. */
public record Relation(RelationPrimaryContext tree) {
  public Position position() {
    return Trees.position(tree);
  }
}

package io.tidemark.schemas.avro;

import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.apache.avro.SchemaParseException;

/** Parses the schema that somebody else wrote data with. */
public final class WriterSchema {
  private WriterSchema() {}

  /**
   * Takes bad names and defaults, since other writers and registries do, and decoding needs
   * neither.
   *
   * @throws SchemaParseException whatever is wrong with the text
   */
  public static Schema parse(String text) {
    try {
      return new Schema.Parser(NameValidator.NO_VALIDATION).setValidateDefaults(false).parse(text);
    } catch (RuntimeException e) {
      throw new SchemaParseException(e);
    } catch (StackOverflowError e) {
      // Avro follows names by recursion, so flat text can be deep.
      throw new SchemaParseException("its types are nested too deeply");
    }
  }
}

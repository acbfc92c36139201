package io.tidemark.sql.http;

import io.tidemark.schemas.tls.ServerCertificate;
import org.eclipse.jetty.server.ConnectionFactory;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.SslConnectionFactory;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.jspecify.annotations.Nullable;

/** Puts TLS under HTTP. */
final class Tls {
  private Tls() {}

  /** What a connector speaks: plain HTTP when there is no certificate. */
  static ConnectionFactory[] protocols(
      HttpConfiguration http, @Nullable ServerCertificate certificate) {
    HttpConnectionFactory plain = new HttpConnectionFactory(http);
    if (certificate == null) {
      return new ConnectionFactory[] {plain};
    }
    // Checking the name is the client's task, and a health probe calls the node by its address.
    http.addCustomizer(new SecureRequestCustomizer(false));
    SslContextFactory.Server keys = new SslContextFactory.Server();
    keys.setSslContext(certificate.read());
    keys.setIncludeProtocols("TLSv1.3", "TLSv1.2");
    return new ConnectionFactory[] {new SslConnectionFactory(keys, plain.getProtocol()), plain};
  }
}

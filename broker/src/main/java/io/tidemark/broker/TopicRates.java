package io.tidemark.broker;

import com.yammer.metrics.core.Meter;
import com.yammer.metrics.core.Metric;
import com.yammer.metrics.core.MetricName;
import com.yammer.metrics.core.MetricsRegistryListener;
import org.apache.kafka.server.metrics.KafkaYammerMetrics;

/**
 * Stops the moving averages in the broker's JMX meters of single topics. Each wakes a thread every
 * five seconds, which is most of what a broker with a thousand topics does when idle. Their counts
 * and mean rates, and the averages over all topics, go on.
 */
final class TopicRates implements MetricsRegistryListener {
  private static final TopicRates ONLY = new TopicRates();

  private TopicRates() {}

  static synchronized void stop() {
    KafkaYammerMetrics.defaultRegistry().removeListener(ONLY);
    KafkaYammerMetrics.defaultRegistry().addListener(ONLY);
  }

  @Override
  public void onMetricAdded(MetricName name, Metric metric) {
    if (metric instanceof Meter meter && name.getMBeanName().contains(",topic=")) {
      meter.stop();
    }
  }

  @Override
  public void onMetricRemoved(MetricName name) {}
}

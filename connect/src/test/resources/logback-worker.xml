<configuration>
  <appender name="out" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %level %logger{0} %msg%n</pattern>
    </encoder>
  </appender>
  <logger name="org.apache.kafka.connect.cli" level="INFO"/>
  <logger name="org.apache.iceberg.connect" level="INFO"/>
  <root level="WARN">
    <appender-ref ref="out"/>
  </root>
</configuration>

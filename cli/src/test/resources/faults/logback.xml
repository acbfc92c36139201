<configuration>
  <appender name="out" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%d{yyyy-MM-dd HH:mm:ss.SSS,UTC} %-5level %logger{30}: %msg%n</pattern>
    </encoder>
  </appender>
  <logger name="org.apache.kafka.common.config" level="WARN"/>
  <root level="${faults.logLevel:-INFO}">
    <appender-ref ref="out"/>
  </root>
</configuration>

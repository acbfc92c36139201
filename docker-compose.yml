# Two nodes, Kafka, Schema Registry and a Connect worker, to try on one machine: see docs/install.md.
# Only the nodes ask for a token, so every port is published on loopback alone.
name: tidemark

x-tidemark: &tidemark
  build:
    context: .
    target: node
  environment:
    TIDEMARK_TOKENS: /etc/tidemark/tokens.txt

x-node: &node
  <<: *tidemark
  depends_on:
    kafka:
      condition: service_healthy
    schema-registry:
      condition: service_healthy
  healthcheck:
    test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8480/health"]
    interval: 5s
    start_period: 2m
  stop_grace_period: 30s

services:
  kafka:
    image: apache/kafka:4.4.0
    ports: ["127.0.0.1:9092:9092"]
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: HOST://:9092,INTERNAL://:19092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: HOST://127.0.0.1:9092,INTERNAL://kafka:19092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: HOST:PLAINTEXT,INTERNAL:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INTERNAL
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@kafka:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      # One broker has no copy to fall back on, so it must reach the disk before it answers.
      KAFKA_LOG_FLUSH_INTERVAL_MESSAGES: 1
    volumes: ["kafka:/var/lib/kafka/data"]
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-topics.sh, --bootstrap-server, "kafka:19092", --list]
      interval: 10s
      start_period: 1m

  schema-registry:
    image: confluentinc/cp-schema-registry:8.1.0
    ports: ["127.0.0.1:8081:8081"]
    environment:
      SCHEMA_REGISTRY_HOST_NAME: schema-registry
      SCHEMA_REGISTRY_LISTENERS: http://0.0.0.0:8081
      SCHEMA_REGISTRY_KAFKASTORE_BOOTSTRAP_SERVERS: kafka:19092
    depends_on:
      kafka:
        condition: service_healthy
    healthcheck:
      test: [CMD, bash, -c, "exec 3<>/dev/tcp/127.0.0.1/8081"]
      interval: 5s
      start_period: 1m

  node1:
    <<: *node
    command:
      - server
      - --bootstrap-servers=kafka:19092
      - --schema-registry-url=http://schema-registry:8081
      - --advertised-url=http://node1:8480
    ports: ["127.0.0.1:8480:8480"]
    volumes: ["node1:/var/lib/tidemark", "tokens:/etc/tidemark:ro"]

  node2:
    <<: *node
    command:
      - server
      - --bootstrap-servers=kafka:19092
      - --schema-registry-url=http://schema-registry:8081
      - --advertised-url=http://node2:8480
    ports: ["127.0.0.1:8481:8480"]
    volumes: ["node2:/var/lib/tidemark", "tokens:/etc/tidemark:ro"]

  connect:
    build:
      context: .
      target: connect
    ports: ["127.0.0.1:8083:8083"]
    configs:
      - source: connect
        target: /etc/kafka/connect.properties
    depends_on:
      kafka:
        condition: service_healthy

  # docker compose run --rm -T token create ops --role admin
  token:
    <<: *tidemark
    profiles: [tools]
    entrypoint: [tidemark, token]
    command: [list]
    volumes: ["tokens:/etc/tidemark"]

configs:
  connect:
    content: |
      bootstrap.servers=kafka:19092
      group.id=connect
      listeners=http://0.0.0.0:8083
      rest.advertised.host.name=connect
      plugin.path=/opt/plugins
      key.converter=io.tidemark.connect.avro.TidemarkAvroConverter
      key.converter.schema.registry.url=http://schema-registry:8081
      value.converter=io.tidemark.connect.avro.TidemarkAvroConverter
      value.converter.schema.registry.url=http://schema-registry:8081
      consumer.isolation.level=read_committed
      config.storage.topic=connect-configs
      config.storage.replication.factor=1
      offset.storage.topic=connect-offsets
      offset.storage.replication.factor=1
      status.storage.topic=connect-status
      status.storage.replication.factor=1

volumes:
  kafka:
  node1:
  node2:
  tokens:

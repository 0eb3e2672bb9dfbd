# The whole system on one machine.
#
# Never run: no Docker engine was available where this was written. Only `docker-compose config`
# has checked it.
#
# Export POSTGRES_PASSWORD, ELASTIC_PASSWORD, NEO4J_PASSWORD (8 characters or more, and no slash)
# and GRAFANA_PASSWORD. A server keeps the password that it first started with. Then, in this folder:
#
#   docker compose run --rm serve tokens create NAME --role maintainer --project PROJECT
#   docker compose up --detach --scale worker=2
#
# `serve` refuses to start until that token exists. Ports are published on loopback only, because
# nothing here has TLS, and Kafka and Prometheus have no password.
name: rulewheel

x-health: &health
  interval: 10s
  timeout: 10s
  retries: 6
  start_period: 90s

x-rulewheel: &rulewheel
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  init: true
  restart: unless-stopped
  stop_grace_period: 45s
  environment:
    RULEWHEEL_KAFKA_SERVERS: kafka:19092
    RULEWHEEL_DATABASE_URL: postgresql://rulewheel@postgres:5432/rulewheel
    # Apart from the URL, so that it needs no escaping.
    PGPASSWORD: ${POSTGRES_PASSWORD:?}
    RULEWHEEL_SEARCH_URL: http://elasticsearch:9200
    RULEWHEEL_SEARCH_USER: elastic
    RULEWHEEL_SEARCH_PASSWORD: ${ELASTIC_PASSWORD:?}
    RULEWHEEL_GRAPH_URL: bolt://neo4j:7687
    RULEWHEEL_GRAPH_USER: neo4j
    RULEWHEEL_GRAPH_PASSWORD: ${NEO4J_PASSWORD:?}
    # So that Prometheus needs no token to see projects' names. It has no password itself.
    RULEWHEEL_PUBLIC_METRICS: "true"
    RULEWHEEL_EMBEDDER: ${RULEWHEEL_EMBEDDER:-}
    RULEWHEEL_EMBEDDER_URL: ${RULEWHEEL_EMBEDDER_URL:-}
    RULEWHEEL_EMBEDDER_KEY: ${RULEWHEEL_EMBEDDER_KEY:-}
    RULEWHEEL_MODEL: ${RULEWHEEL_MODEL:-}
    RULEWHEEL_MODEL_URL: ${RULEWHEEL_MODEL_URL:-}
    RULEWHEEL_MODEL_KEY: ${RULEWHEEL_MODEL_KEY:-}
    RULEWHEEL_GITHUB_TOKEN: ${RULEWHEEL_GITHUB_TOKEN:-}
    RULEWHEEL_GITHUB_WEBHOOK_SECRET: ${RULEWHEEL_GITHUB_WEBHOOK_SECRET:-}
    RULEWHEEL_META_LOOP: ${RULEWHEEL_META_LOOP:-}
  volumes:
    - rulewheel:/var/lib/rulewheel
  depends_on:
    kafka: {condition: service_healthy}
    postgres: {condition: service_healthy}
    # Either may be late or down: that delays only its own output.
    elasticsearch: {condition: service_started}
    neo4j: {condition: service_started}

services:
  worker:
    <<: *rulewheel
    command: [worker, --metrics-host, 0.0.0.0]
    # Compose only shows this. Where a failed check restarts the worker, ask /healthz instead.
    healthcheck:
      <<: *health
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8378/readyz')"]

  serve:
    <<: *rulewheel
    command: [serve, --host, 0.0.0.0]
    ports: ["127.0.0.1:8377:8377"]
    healthcheck:
      <<: *health
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8377/readyz')"]

  kafka:
    image: apache/kafka:4.4.0
    restart: unless-stopped
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_LISTENERS: INSIDE://:19092,OUTSIDE://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: INSIDE://kafka:19092,OUTSIDE://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INSIDE:PLAINTEXT,OUTSIDE:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
    ports: ["127.0.0.1:9092:9092"]
    volumes:
      - kafka:/var/lib/kafka/data
    healthcheck:
      <<: *health
      test: [CMD, /opt/kafka/bin/kafka-topics.sh, --bootstrap-server, "kafka:19092", --list]

  postgres:
    image: postgres:18
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: rulewheel
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    ports: ["127.0.0.1:5432:5432"]
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      <<: *health
      # Over TCP: during its first start, a temporary server answers on the socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, rulewheel]

  elasticsearch:
    image: elasticsearch:8.19.21
    restart: unless-stopped
    environment:
      discovery.type: single-node
      xpack.security.enabled: "true"
      xpack.security.http.ssl.enabled: "false"
      ELASTIC_PASSWORD: ${ELASTIC_PASSWORD:?}
      ES_JAVA_OPTS: -Xms1g -Xmx1g
    ports: ["127.0.0.1:9200:9200"]
    volumes:
      - elasticsearch:/usr/share/elasticsearch/data
    healthcheck:
      <<: *health
      test:
        - CMD-SHELL
        - curl --fail --silent --user "elastic:$$ELASTIC_PASSWORD" 127.0.0.1:9200/_cluster/health

  neo4j:
    image: neo4j:5.26-community
    restart: unless-stopped
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?}
      NEO4J_dbms_usage__report_enabled: "false"
    ports: ["127.0.0.1:7474:7474", "127.0.0.1:7687:7687"]
    volumes:
      - neo4j:/data
    healthcheck:
      <<: *health
      test: [CMD, wget, --quiet, --spider, "http://127.0.0.1:7474"]

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./prometheus:/etc/prometheus:ro
      - prometheus:/prometheus
    healthcheck:
      <<: *health
      test: [CMD, wget, --quiet, --spider, "http://127.0.0.1:9090/-/ready"]

  grafana:
    image: grafana/grafana:12.1.0
    restart: unless-stopped
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?}
      GF_ANALYTICS_REPORTING_ENABLED: "false"
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ./grafana/provisioning:/etc/grafana/provisioning:ro
      - ./grafana/dashboards:/etc/grafana/dashboards:ro
      - grafana:/var/lib/grafana
    depends_on:
      prometheus: {condition: service_healthy}
    healthcheck:
      <<: *health
      test: [CMD, wget, --quiet, --spider, "http://127.0.0.1:3000/api/health"]

volumes:
  elasticsearch:
  grafana:
  kafka:
  neo4j:
  postgres:
  prometheus:
  rulewheel:

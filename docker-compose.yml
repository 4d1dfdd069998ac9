# Elasticsearch, Kibana, one reindex and the server, on this machine's loopback address.
# docs/elasticsearch.md shows the .env file that this needs. There are no default passwords or keys.
name: revector

x-password: &password ${ELASTIC_PASSWORD:?Choose a password of letters and digits, as docs/elasticsearch.md shows}

x-cluster: &cluster
  REVECTOR_ELASTICSEARCH: http://elasticsearch:9200
  REVECTOR_ELASTICSEARCH_USERNAME: elastic
  REVECTOR_ELASTICSEARCH_PASSWORD: *password

x-once: &once
  build: .
  init: true
  environment: *cluster
  healthcheck:
    disable: true

x-patience: &patience
  interval: 5s
  timeout: 10s
  retries: 60

services:
  elasticsearch:
    image: elasticsearch:8.19.4
    environment:
      discovery.type: single-node
      xpack.security.enabled: "true"
      xpack.security.http.ssl.enabled: "false"
      ELASTIC_PASSWORD: *password
      ES_JAVA_OPTS: -Xms2g -Xmx2g
    ports:
      - 127.0.0.1:9200:9200
    volumes:
      - elasticsearch:/usr/share/elasticsearch/data
    healthcheck:
      <<: *patience
      test: curl -fs -u "elastic:$$ELASTIC_PASSWORD" "http://127.0.0.1:9200/_cluster/health?wait_for_status=yellow&timeout=5s"
    restart: unless-stopped

  # Kibana refuses to run as the user "elastic", and its own user has no password until one is set.
  kibana-user:
    image: elasticsearch:8.19.4
    environment:
      ELASTIC_PASSWORD: *password
    entrypoint: [bash, -c]
    command:
      - >-
        curl -fsS --retry 10 -u "elastic:$$ELASTIC_PASSWORD" -H "content-type: application/json"
        -d "{\"password\":\"$$ELASTIC_PASSWORD\"}" http://elasticsearch:9200/_security/user/kibana_system/_password
    depends_on:
      elasticsearch:
        condition: service_healthy

  kibana:
    image: kibana:8.19.4
    environment:
      ELASTICSEARCH_HOSTS: http://elasticsearch:9200
      ELASTICSEARCH_USERNAME: kibana_system
      ELASTICSEARCH_PASSWORD: *password
    ports:
      - 127.0.0.1:5601:5601
    healthcheck:
      <<: *patience
      test: curl -fs http://127.0.0.1:5601/api/status
    depends_on:
      kibana-user:
        condition: service_completed_successfully
    restart: unless-stopped

  reindex:
    <<: *once
    command: [reindex, --reviews, /input/reviews]
    volumes:
      - type: bind
        source: ${REVIEWS_FILE:?Name your review export, such as ./reviews.csv}
        target: /input/reviews
        read_only: true
        bind:
          create_host_path: false
    depends_on:
      elasticsearch:
        condition: service_healthy

  dashboard:
    <<: *once
    command: [kibana, --kibana, "http://kibana:5601"]
    depends_on:
      kibana:
        condition: service_healthy

  # It does not wait for the reindex: a failed one must leave the earlier generation serving.
  server:
    build: .
    init: true
    environment:
      <<: *cluster
      REVECTOR_API_KEY: ${REVECTOR_API_KEY:?Choose a key for reading, as docs/elasticsearch.md shows}
      # Passed on if set. Without it the server takes no writes.
      REVECTOR_WRITE_KEY:
    ports:
      - 127.0.0.1:3000:3000
    healthcheck:
      # Ready once the first reindex has published.
      start_period: 30m
      test: [CMD, node, -e, "fetch('http://127.0.0.1:3000/readyz').then((answer) => process.exit(answer.ok ? 0 : 1))"]
      interval: 5s
    depends_on:
      elasticsearch:
        condition: service_healthy
    restart: unless-stopped

volumes:
  elasticsearch:

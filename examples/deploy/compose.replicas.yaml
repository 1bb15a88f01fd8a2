# Two replicas that share PostgreSQL, on http://127.0.0.1:8081 and :8082.
#
#   export ZONEKEEPER_WRITE_KEY=$(openssl rand -hex 24) POSTGRES_PASSWORD=$(openssl rand -hex 24)
#   docker compose -f examples/deploy/compose.replicas.yaml up --build
name: zonekeeper-replicas

x-replica: &replica
  build: ../..
  environment:
    ZONEKEEPER_STORE: postgres://zonekeeper@postgres/zonekeeper
    PGPASSWORD: ${POSTGRES_PASSWORD:?choose a password}
    ZONEKEEPER_WRITE_KEY: ${ZONEKEEPER_WRITE_KEY:?choose a key}
    ZONEKEEPER_LOG_FORMAT: json
  depends_on:
    postgres:
      condition: service_healthy
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 45s
  restart: unless-stopped

services:
  replica-1:
    <<: *replica
    ports:
      - 127.0.0.1:8081:8080

  replica-2:
    <<: *replica
    ports:
      - 127.0.0.1:8082:8080

  postgres:
    image: docker.io/library/postgres:17
    environment:
      POSTGRES_USER: zonekeeper
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the server that sets up a new volume listens on the Unix socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=zonekeeper]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  postgres:

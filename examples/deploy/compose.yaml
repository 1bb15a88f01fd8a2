# One server, with its zones in a volume, on http://127.0.0.1:8080.
#
#   export ZONEKEEPER_WRITE_KEY=$(openssl rand -hex 24)
#   docker compose -f examples/deploy/compose.yaml up --build
name: zonekeeper

services:
  zonekeeper:
    build: ../..
    environment:
      ZONEKEEPER_WRITE_KEY: ${ZONEKEEPER_WRITE_KEY:?choose a key}
      ZONEKEEPER_LOG_FORMAT: json
    ports:
      - 127.0.0.1:8080:8080
    volumes:
      - zones:/data
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 45s
    restart: unless-stopped

volumes:
  zones:

# PostgreSQL, two replicas, and Caddy in front for TLS. See docs/host/operations.md.
name: agentrp

x-replica: &replica
  image: agentrp-proxy
  restart: unless-stopped
  stop_grace_period: 310s
  ulimits:
    nofile: 16384
  volumes:
    - ./agentrp-proxy.toml:/etc/agentrp-proxy.toml:ro
  secrets: [database-url, admin-token, client-keys, encryption]
  depends_on:
    database:
      condition: service_healthy

services:
  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: agentrp
      POSTGRES_PASSWORD_FILE: /run/secrets/database-password
    secrets: [database-password]
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, agentrp]
      interval: 2s
      retries: 30

  # Only one of them builds the image, as two builds of one tag can collide.
  replica-1:
    <<: *replica
    build: ../..

  replica-2:
    <<: *replica
    pull_policy: never

  front:
    image: caddy:2
    restart: unless-stopped
    ports: ["80:80", "443:443"]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    depends_on: [replica-1, replica-2]

secrets:
  database-password: { file: secrets/database-password }
  database-url: { file: secrets/database-url }
  admin-token: { file: secrets/admin-token }
  client-keys: { file: secrets/client-keys }
  encryption: { file: secrets/encryption }

volumes:
  database:
  certificates:

# POSTGRES_PASSWORD=$(openssl rand -hex 16) belongs in .env; then: docker compose up -d --scale worker=2
# The password becomes part of a URL, so keep it to letters and digits.
# Other settings go in .env too, as DYNAHILL_ROUNDS=100.

x-dynahill: &dynahill
  build: .
  restart: unless-stopped
  init: true
  stop_grace_period: 15s

x-environment: &environment
  DATABASE_URL: postgres://dynahill:${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}@postgres/dynahill
  DYNAHILL_LOG_FORMAT: ${DYNAHILL_LOG_FORMAT:-json}
  DYNAHILL_LOG_LEVEL: ${DYNAHILL_LOG_LEVEL:-}
  DYNAHILL_THREADS: ${DYNAHILL_THREADS:-}

services:
  postgres:
    image: postgres:17-bookworm
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: dynahill
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
      POSTGRES_INITDB_ARGS: --data-checksums
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # By TCP, because the image's first, temporary server listens on its socket alone.
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "dynahill"]
      interval: 5s
      retries: 12

  server:
    <<: *dynahill
    command: ["serve"]
    environment:
      <<: *environment
      DYNAHILL_PUBLIC_URL: ${DYNAHILL_PUBLIC_URL:-}
      DYNAHILL_ADMIN_TOKEN: ${DYNAHILL_ADMIN_TOKEN:-}
      DYNAHILL_TRUSTED_PROXIES: ${DYNAHILL_TRUSTED_PROXIES:-}
      DYNAHILL_REQUESTS_PER_MINUTE: ${DYNAHILL_REQUESTS_PER_MINUTE:-}
      DYNAHILL_POSTS_PER_MINUTE: ${DYNAHILL_POSTS_PER_MINUTE:-}
      DYNAHILL_HEAVY_PER_MINUTE: ${DYNAHILL_HEAVY_PER_MINUTE:-}
      DYNAHILL_INTERVAL: ${DYNAHILL_INTERVAL:-}
      DYNAHILL_ROUNDS: ${DYNAHILL_ROUNDS:-}
      DYNAHILL_FULL_BOUTS: ${DYNAHILL_FULL_BOUTS:-}
      DYNAHILL_SEGMENT_SIZE: ${DYNAHILL_SEGMENT_SIZE:-}
      DYNAHILL_BUILTIN_POOL: ${DYNAHILL_BUILTIN_POOL:-}
      DYNAHILL_BREEDING: ${DYNAHILL_BREEDING:-}
      DYNAHILL_SIDE_HILLS_ONLY: ${DYNAHILL_SIDE_HILLS_ONLY:-}
      DYNAHILL_STARTER_HILL: ${DYNAHILL_STARTER_HILL:-}
      DYNAHILL_SEED: ${DYNAHILL_SEED:-}
      DYNAHILL_MAIL_ADDRESS: ${DYNAHILL_MAIL_ADDRESS:-}
      DYNAHILL_SMTP_LISTEN: ${DYNAHILL_SMTP_LISTEN:-0.0.0.0:2525}
      DYNAHILL_LMTP: ${DYNAHILL_LMTP:-}
      DYNAHILL_SMTP_CERTIFICATE: ${DYNAHILL_SMTP_CERTIFICATE:-}
      DYNAHILL_SMTP_KEY: ${DYNAHILL_SMTP_KEY:-}
      DYNAHILL_SMTP_TIMEOUT: ${DYNAHILL_SMTP_TIMEOUT:-}
      DYNAHILL_POSTMASTER: ${DYNAHILL_POSTMASTER:-}
      DYNAHILL_IMAP_URL: ${DYNAHILL_IMAP_URL:-}
      DYNAHILL_IMAP_INTERVAL: ${DYNAHILL_IMAP_INTERVAL:-}
      DYNAHILL_RELAY_URL: ${DYNAHILL_RELAY_URL:-}
      DYNAHILL_MAIL_CA: ${DYNAHILL_MAIL_CA:-}
      DYNAHILL_MAILS_PER_DAY: ${DYNAHILL_MAILS_PER_DAY:-}
    # Through these, every client arrives from the network's gateway. See docs/settings.md.
    ports:
      - "127.0.0.1:8080:8080"
      - "127.0.0.1:2525:2525"
    volumes:
      - data:/var/lib/dynahill
    depends_on:
      postgres:
        condition: service_healthy
    healthcheck:
      test: ["CMD", "curl", "--fail", "--silent", "http://127.0.0.1:8080/healthz"]
      interval: 10s
      timeout: 8s
      start_period: 60s

  worker:
    <<: *dynahill
    command: ["worker"]
    environment: *environment
    depends_on:
      # The server creates the hill; a worker may not.
      server:
        condition: service_healthy
    healthcheck:
      test: ["CMD-SHELL", "dynahill admin status | grep -q \"^Worker $$(uname -n):\""]
      interval: 30s
      start_period: 15s

volumes:
  postgres:
  data:

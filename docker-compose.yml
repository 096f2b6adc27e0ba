# Settings go in a file called .env beside this one: see docs/operations.md.
name: geo1000

x-site: &site
  build: .
  restart: unless-stopped
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  volumes:
    - data:/data
    - backups:/backups
    # For GEO1000_TIMESTAMP_CERTIFICATE.
    - ./certificates:/certificates:ro
  env_file:
    - path: .env
      required: false
  environment:
    GEO1000_URL: ${GEO1000_URL:?Set GEO1000_URL in .env, such as https://audits.example.org}
    GEO1000_WORKERS: ${GEO1000_WORKERS:-2}
    DATABASE_URL: postgres://geo1000@postgres:5432/geo1000
    PGPASSWORD: &password ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env to a long random value}
    REDIS_URL: redis://redis:6379/0
  # The web service migrates the database, so the others wait for it.
  depends_on:
    web: {condition: service_healthy}

services:
  web:
    <<: *site
    command: [geo1000, serve, --host, 0.0.0.0, --port, "8000"]
    ports:
      # Only this machine's TLS proxy can reach it.
      - 127.0.0.1:${GEO1000_PORT:-8000}:8000
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_healthy}
    stop_grace_period: 35s
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import http.client as h; c = h.HTTPConnection("127.0.0.1", 8000); c.request("GET", "/healthz"); exit(c.getresponse().status != 200)
      interval: 10s
      timeout: 10s
      start_period: 10m

  worker:
    <<: *site
    command:
      - celery
      - --app=geo1000.celery
      - worker
      # Most jobs wait, for a mail server or a webhook. They must leave room for the others.
      - --concurrency=8
      - --without-gossip
      - --without-mingle
      - --without-heartbeat
    stop_grace_period: 1m
    healthcheck:
      test: [CMD, celery, --app=geo1000.celery, inspect, ping, --timeout=5]
      interval: 1m
      timeout: 45s
      start_period: 1m

  beat:
    <<: *site
    command: [celery, --app=geo1000.celery, beat]
    healthcheck:
      test: [CMD, sh, -c, 'find "$$GEO1000_DATA_DIR/pulse" -mmin -1 | grep -q .']
      interval: 30s
      start_period: 1m

  postgres:
    image: postgres:15
    restart: unless-stopped
    shm_size: 256m
    environment:
      POSTGRES_USER: geo1000
      POSTGRES_PASSWORD: *password
      POSTGRES_INITDB_ARGS: --data-checksums
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=geo1000]
      interval: 5s
      start_period: 1m

  redis:
    image: redis:7
    restart: unless-stopped
    user: redis
    # It holds only reminders of jobs, whose rows are in the database, so it saves nothing.
    command: [redis-server, --save, "", --appendonly, "no"]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  backups:
  data:
  postgres:

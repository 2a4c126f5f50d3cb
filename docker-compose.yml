# cp .env.example .env, fill it in, and: docker compose up --build --detach --scale worker=2
# docs/docker.md has the rest.
name: tingke

x-confined: &confined
  restart: unless-stopped
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local  # it rotates

x-redis-url: &redis-url redis://:${REDIS_PASSWORD:?set it in .env to what `openssl rand -hex 16` prints}@redis:6379/0

# Your own model, an offline copy or a certificate: a path that begins with local/ is the same inside and outside.
x-local: &local ./local:/home/tingke/local:ro

x-worker: &worker
  <<: *confined
  build: .
  command: [tingke, worker, --alive, alive]
  # No platform's secret. A name with no value is taken from .env, if it is there.
  environment:
    TINGKE_REDIS_URL: *redis-url
    TINGKE_SEGMENTER: ${TINGKE_SEGMENTER:-rjieba}
    TINGKE_MODEL:
    TINGKE_BASE_MODEL:
    TINGKE_PKUSEG_MODEL:
    TINGKE_THREADS:
    TINGKE_LOG_LEVEL:
    HF_ENDPOINT:
    HTTPS_PROXY:
  volumes: ["models:/home/tingke/.cache", *local]
  depends_on:
    redis: {condition: service_healthy}
    fetch: {condition: service_completed_successfully}
  healthcheck:
    test: [CMD-SHELL, "find alive -newermt '15 seconds ago' | grep -q ."]
    interval: 15s
    start_period: 2m
  stop_grace_period: 60s  # for the task in hand, which may be a long screenshot

services:
  bot:
    <<: *confined
    build: .
    command: [tingke, serve]
    env_file: .env
    environment:
      TINGKE_HOME: /home/tingke/ledger
      TINGKE_REDIS_URL: *redis-url
      TINGKE_SEGMENTER: ${TINGKE_SEGMENTER:-rjieba}
      TINGKE_MONITOR: ${TINGKE_MONITOR:-127.0.0.1:9642}
      TINGKE_WECHAT_KF_LISTEN: 0.0.0.0:9643
    # The callback of 微信客服, for a reverse proxy on this machine. Without 微信客服, it takes any free port.
    ports: ["127.0.0.1:${TINGKE_WECHAT_KF_ACCOUNT:+9643}:9643"]
    volumes: ["ledger:/home/tingke/ledger", *local]
    depends_on:
      redis: {condition: service_healthy}
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - |
          import http.client, os
          bot = http.client.HTTPConnection(os.environ["TINGKE_MONITOR"])
          bot.request("GET", "/healthz")
          raise SystemExit(bot.getresponse().status != 200)
      interval: 15s
      start_period: 10m  # it is healthy once a worker is, and the first start downloads the models
    stop_grace_period: 30s

  # A queue and a cache: it saves nothing, and may be wiped at any time.
  redis:
    <<: *confined
    image: redis:7-alpine
    user: redis
    command:
      [redis-server, --requirepass, "${REDIS_PASSWORD}", --save, "", --appendonly, "no",
       --maxmemory, 256mb, --maxmemory-policy, volatile-lru]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    read_only: true
    tmpfs: [/data]
    healthcheck:
      test: [CMD, redis-cli, -e, ping]
      interval: 5s

  # Runs to its end before any worker starts, so that the models are downloaded once.
  fetch:
    <<: *worker
    command: [tingke, fetch]
    restart: "no"
    depends_on: {}
    healthcheck: {disable: true}

  worker: *worker

  gpu-worker:
    <<: *worker
    profiles: [gpu]
    build:
      context: .
      target: gpu
      args:
        TORCH: ${GPU_TORCH:-}
    deploy:
      resources:
        reservations:
          devices: [{driver: nvidia, count: 1, capabilities: [gpu]}]

  gateway:
    <<: *confined
    profiles: [wechaty]
    build:
      context: gateway
      args:
        PUPPET: ${WECHATY_PUPPET:-}
    env_file:
      - {path: gateway/.env, required: false}  # the puppet's own settings
    environment:
      WECHATY_TOKEN: ${TINGKE_WECHATY_TOKEN:-}
      WECHATY_TLS_CERT: /run/secrets/gateway.crt
      WECHATY_TLS_KEY: /run/secrets/gateway.key
    secrets: [gateway.crt, gateway.key]
    volumes: ["gateway:/home/node"]
    healthcheck:
      test:
        - CMD
        - node
        - -e
        - net.connect(process.env.WECHATY_PORT || 8788, '127.0.0.1', () => process.exit())
      interval: 15s
      start_period: 1m
    stop_grace_period: 30s

volumes:
  ledger:
  models:
  gateway:

secrets:
  gateway.crt: {file: local/gateway.crt}
  gateway.key: {file: gateway/gateway.key}

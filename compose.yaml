name: carrel

x-carrel: &carrel
  build: .
  init: true
  restart: unless-stopped
  # Keep this 10 s or more above CARREL_DRAIN_MS.
  stop_grace_period: 40s
  env_file: .env
  # These win over .env, whose folders and listening addresses are meant for the host.
  environment:
    MONGODB_URI: ${MONGODB_URI:-mongodb://mongodb:27017/carrel?directConnection=true}
    CARREL_DATA_DIR: /data
    CARREL_CACHE_DIR: /cache
    CARREL_BACKUP_DIR: /backups
    CARREL_METRICS_HOST: 0.0.0.0
    CARREL_HTTP_HOST: 0.0.0.0
    SLACK_HOST: 0.0.0.0
    TELEGRAM_HOST: 0.0.0.0
    CARREL_METRICS_PORT: ${CARREL_METRICS_PORT:-9464}
    CARREL_BACKUP_HOURS: ${CARREL_BACKUP_HOURS:-24}
  volumes:
    - data:/data
    - cache:/cache
    - backups:/backups
  depends_on:
    mongodb:
      condition: service_healthy
  logging: &logging
    driver: local

services:
  gateway:
    <<: *carrel
    command: [serve, --role, gateway]

  worker:
    <<: *carrel
    command: [serve, --role, worker]
    deploy:
      replicas: ${CARREL_WORKERS:-1}

  # It has no password, so it must publish no port.
  mongodb:
    image: mongodb/mongodb-atlas-local:8.0
    # The replica set is stored under this name, and would not start under another.
    hostname: mongodb
    restart: unless-stopped
    stop_grace_period: 60s
    environment:
      DO_NOT_TRACK: "1"
    volumes:
      - mongodb-data:/data/db
      - mongodb-config:/data/configdb
      - mongodb-search:/data/mongot
    logging: *logging

volumes:
  data:
  cache:
  backups:
  mongodb-data:
  mongodb-config:
  mongodb-search:

# BOT=~/mybot POSTGRES_PASSWORD=$(openssl rand -hex 16) docker compose -f deploy/compose.yml up
# Keep that password: the database is made with it. The bot's folder must be writable by user 1000.
name: askwell

x-askwell: &askwell
  build: ..
  restart: unless-stopped
  stop_grace_period: 30s
  depends_on:
    database: {condition: service_healthy}
  environment:
    ASKWELL_DATABASE_URL: postgresql://askwell:${POSTGRES_PASSWORD:?}@database/askwell
  volumes:
    - ${BOT:?the path of the bot's folder}:/bot
    - models:/cache

services:
  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: askwell
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes:
      - data:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, askwell]
      interval: 5s

  serve:
    <<: *askwell
    command: [serve, --no-worker, --bot, /bot]
    ports:
      - 127.0.0.1:8080:8080

  worker:
    <<: *askwell
    command: [worker, --bot, /bot]
    deploy: {replicas: 2}

volumes:
  data:
  models:

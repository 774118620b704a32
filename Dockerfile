FROM node:24-bookworm-slim AS packages
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
# The install scripts would fetch a second Node and GPU libraries. The ONNX runtime ships builds for five systems.
RUN npm ci --omit=dev --ignore-scripts \
 && find node_modules/onnxruntime-node/bin -mindepth 3 -maxdepth 3 ! -path "*/linux/$(node -p process.arch)" -exec rm -r {} +

FROM node:24-bookworm-slim
ENV NODE_ENV=production \
    CARREL_DATA_DIR=/data \
    CARREL_CACHE_DIR=/cache \
    CARREL_BACKUP_DIR=/backups \
    CARREL_METRICS_PORT=9464 \
    CARREL_METRICS_HOST=0.0.0.0 \
    CARREL_HTTP_HOST=0.0.0.0 \
    SLACK_HOST=0.0.0.0 \
    TELEGRAM_HOST=0.0.0.0
# A new named volume takes its owner from the folder that it covers.
RUN install -d -o node -g node /data /cache /backups \
 && ln -s /app/bin/carrel.js /usr/local/bin/carrel
COPY --from=packages /app/node_modules /app/node_modules
COPY package.json /app/
COPY bin /app/bin
COPY config /app/config
COPY jobs /app/jobs
COPY adapters /app/adapters
COPY src /app/src
# The image's user "node", by number so that Kubernetes can tell that it is not root.
USER 1000:1000
WORKDIR /data
HEALTHCHECK --interval=30s --timeout=10s --start-period=60s CMD ["node", "/app/bin/health.js"]
# No shell stands between Docker's signals and Carrel.
ENTRYPOINT ["node", "/app/bin/carrel.js"]
CMD ["serve"]

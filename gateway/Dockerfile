# docker build --build-arg PUPPET=wechaty-puppet-padlocal -t tingke-gateway gateway
FROM node:20-bookworm-slim

ARG PUPPET
ARG PUPPET_VERSION=latest
WORKDIR /app
COPY .npmrc package.json package-lock.json ./
RUN : "${PUPPET:?name a puppet with --build-arg PUPPET=...}" \
    && npm ci --ignore-scripts \
    && npm install --ignore-scripts --save-exact "$PUPPET@$PUPPET_VERSION" \
    && npm cache clean --force
COPY gateway.mjs ./

# Every interface of the container; what the host exposes is up to --publish.
ENV NODE_ENV=production WECHATY_PUPPET=$PUPPET WECHATY_HOST=0.0.0.0
USER node
WORKDIR /home/node
VOLUME /home/node
EXPOSE 8788
CMD ["node", "/app/gateway.mjs"]

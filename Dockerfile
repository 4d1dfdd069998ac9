ARG NODE_VERSION=24

# The full image has the compiler that the two native addons need.
FROM node:${NODE_VERSION}-bookworm AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts && npm rebuild better-sqlite3 hnswlib-node
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM node:${NODE_VERSION}-bookworm-slim
COPY --from=build /app/package.json /app/
COPY --from=build /app/node_modules /app/node_modules
COPY --from=build /app/dist /app/dist
RUN install -d -o node -g node /data
USER node
WORKDIR /data
# The server refuses this address unless REVECTOR_API_KEY or REVECTOR_WRITE_KEY is set.
ENV NODE_ENV=production REVECTOR_HOST=0.0.0.0 REVECTOR_PORT=3000
EXPOSE 3000
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:' + process.env.REVECTOR_PORT + '/readyz').then((answer) => process.exit(answer.ok ? 0 : 1))"]
ENTRYPOINT ["node", "/app/dist/cli/main.js"]
CMD ["serve"]

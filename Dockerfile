FROM node:22-bookworm AS node

FROM rust:1.95-bookworm AS build
# The build fetches and bundles the libraries that cards expect.
COPY --from=node /usr/local /usr/local
WORKDIR /source
COPY . .
RUN cargo build --release --locked

FROM debian:bookworm-slim
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates && rm -rf /var/lib/apt/lists/* \
    && useradd --system --uid 10001 agentrp && install -d -o agentrp /data
COPY --from=build /source/target/release/agentrp-proxy /usr/local/bin/
USER agentrp
VOLUME /data
EXPOSE 8787 8788
ENTRYPOINT ["agentrp-proxy", "--config", "/etc/agentrp-proxy.toml"]

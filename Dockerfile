FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked

# The image holds no PostgreSQL, so it needs DATABASE_URL. See docker-compose.yml.
FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --home-dir /var/lib/dynahill --create-home dynahill
COPY --from=build /source/target/release/dynahill /usr/local/bin/dynahill
USER 10001:10001
WORKDIR /var/lib/dynahill
ENV DYNAHILL_DATA=/var/lib/dynahill DYNAHILL_LISTEN=0.0.0.0:8080
EXPOSE 8080 2525
ENTRYPOINT ["dynahill"]
CMD ["serve"]

FROM rust:1.95-slim-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo install --locked --path cli --root /usr/local

# Not distroless: `--command` and the Indexed Job need /bin/sh.
FROM debian:bookworm-slim
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates && rm -rf /var/lib/apt/lists/*
COPY --from=build /usr/local/bin/plagbench /usr/local/bin/plagbench
USER 65532:65532
WORKDIR /data
ENTRYPOINT ["plagbench"]

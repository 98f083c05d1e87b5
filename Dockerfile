FROM rust:1.95-slim-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo install --locked --path cli --root /usr/local

# Not distroless: detectors' commands and the Indexed Job need /bin/sh, and `kubectl cp` needs tar.
FROM debian:bookworm-slim
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates poppler-utils && rm -rf /var/lib/apt/lists/*
COPY --from=build /usr/local/bin/plagbench /usr/local/bin/plagbench
# Corpora and models are cached under /data, so that they outlast a container that has a volume there.
RUN install -d -m 1777 /data
ENV XDG_CACHE_HOME=/data/cache HF_HOME=/data/cache/huggingface
USER 65532:65532
WORKDIR /data
ENTRYPOINT ["plagbench"]

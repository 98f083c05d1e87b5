# An image for submitting a built-in method to TIRA; see docs/detectors.md.
# Unlike the project's own image it runs as root, because TIRA mounts an output folder that belongs to another user.
FROM rust:1.95-slim-bookworm
COPY . /source
RUN cargo install --locked --path /source/cli --root /usr/local --target-dir /build && rm -r /build
WORKDIR /tmp
# For `--method semantic`, this line downloads the model into the image:
# RUN plagbench run sample --limit 1 --method semantic --out first && rm -r first

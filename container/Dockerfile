# `ace serve`, with the sandbox on. docs/releasing.md says how to build and run it.

FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo install --locked --path cli --root /built

FROM debian:bookworm-slim
# The stock browser brings the libraries that the patched one needs, and serves if there is none.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends \
        ca-certificates chromium-headless-shell curl fonts-liberation fonts-noto-cjk tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 10001 ace
COPY --from=build /built/bin/ace /usr/local/bin/
COPY container/health /usr/local/bin/
USER 10001
WORKDIR /home/ace
RUN --mount=source=.,target=/source \
    for archive in /source/dist/ace-headless_shell-*.tar.gz; do \
        [ ! -e "$archive" ] || ace install "$archive" || exit 1; \
    done
EXPOSE 9222
HEALTHCHECK --interval=30s --timeout=10s --start-period=30s CMD ["health"]
ENTRYPOINT ["tini", "--", "ace"]
CMD ["serve", "--address", "0.0.0.0"]

# The runtime image needs glibc, at least as new as the build image's, and libgcc. It needs no shell.
ARG BUILD_IMAGE=docker.io/library/rust:1.95-slim-bookworm
ARG RUNTIME_IMAGE=gcr.io/distroless/cc-debian12:nonroot

FROM ${BUILD_IMAGE} AS build
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/src/target \
    cargo install --locked --path . --root /out \
    && strip /out/bin/zonekeeper \
    && mkdir /out/data

FROM ${RUNTIME_IMAGE}
LABEL org.opencontainers.image.title="zonekeeper" \
      org.opencontainers.image.licenses="MIT OR Apache-2.0"
COPY --from=build /out/bin/zonekeeper /usr/local/bin/zonekeeper
# A new volume takes its owner from this folder.
COPY --from=build --chown=65532:65532 /out/data /data
USER 65532:65532
WORKDIR /data
VOLUME /data
ENV ZONEKEEPER_LISTEN=0.0.0.0:8080 \
    ZONEKEEPER_STORE=/data/zonekeeper.db
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=2m CMD ["/usr/local/bin/zonekeeper", "health"]
ENTRYPOINT ["/usr/local/bin/zonekeeper"]
CMD ["serve"]

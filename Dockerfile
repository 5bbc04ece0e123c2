ARG BASE=python:3.14-slim

FROM ${BASE} AS build
ARG EXTRAS=""
WORKDIR /source
COPY . .
# The virtual environment has no pip of its own, which keeps it small.
RUN python3 -m venv --without-pip /opt/digitpad \
    && python3 -m pip --python /opt/digitpad/bin/python install --no-cache-dir \
        --constraint constraints.txt ".${EXTRAS:+[$EXTRAS]}"

FROM ${BASE}
COPY --from=build /opt/digitpad /opt/digitpad
ENV PATH=/opt/digitpad/bin:$PATH \
    DIGITPAD_HOST=0.0.0.0 \
    DIGITPAD_PORT=8000 \
    DIGITPAD_MODELS=/data/models \
    XDG_CACHE_HOME=/data/cache
# Only training writes here. A volume mounted on it takes its owner.
RUN install -d -o 10001 -g 10001 /data
# A number, so that Kubernetes can verify runAsNonRoot.
USER 10001:10001
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=5s --start-period=20s \
    CMD ["python", "-c", "import http.client, os; h = os.environ['DIGITPAD_HOST']; c = http.client.HTTPConnection('127.0.0.1' if h in ('', '0.0.0.0', '::') else h, int(os.environ['DIGITPAD_PORT'])); c.request('GET', '/healthz'); exit(c.getresponse().status != 200)"]
ENTRYPOINT ["digitpad"]
CMD ["serve"]

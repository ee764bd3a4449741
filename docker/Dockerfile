# From the repository's root: docker build --file docker/Dockerfile --tag rr-index .
FROM python:3.11-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/rr-index \
    && /opt/rr-index/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.11-slim
RUN useradd --uid 10001 --create-home rr && install --directory --owner rr /data
COPY --from=build /opt/rr-index /opt/rr-index
COPY --chown=10001 docker/create_users.py /opt/rr-index/create_users.py
ENV PATH=/opt/rr-index/bin:$PATH PYTHONUNBUFFERED=1
USER 10001
WORKDIR /data
EXPOSE 9201
ENTRYPOINT ["rr-index"]
CMD ["--help"]

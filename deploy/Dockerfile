# Never built: no Docker engine was available where this was written.
# From the top of the checkout: docker build --file deploy/Dockerfile --tag rulewheel .

# The full image has a compiler, for a platform on which some dependency has no wheel.
FROM python:3.11-bookworm AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/rulewheel \
    && /opt/rulewheel/bin/pip install --no-cache-dir --constraint constraints.txt ".[cluster,models]"

FROM python:3.11-slim-bookworm
RUN apt-get update \
    && apt-get install --yes --no-install-recommends git \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --create-home --home-dir /var/lib/rulewheel rulewheel
COPY --from=build /opt/rulewheel /opt/rulewheel
ENV PATH=/opt/rulewheel/bin:$PATH PYTHONUNBUFFERED=1
USER 10001:10001
# The embedding model is downloaded into this home on first use.
WORKDIR /var/lib/rulewheel
EXPOSE 8377 8378
ENTRYPOINT ["rulewheel"]
CMD ["--help"]

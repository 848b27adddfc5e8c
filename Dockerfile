FROM python:3.11-slim

RUN --mount=type=bind,target=/source \
    pip install --no-cache-dir --constraint /source/constraints.txt /source \
    && useradd --system --uid 1000 classeur \
    && install --directory --owner classeur --mode 700 /data

USER classeur
ENV CLASSEUR_HOME=/data PYTHONUNBUFFERED=1
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]
ENTRYPOINT ["classeur"]
CMD ["serve", "--host", "0.0.0.0"]

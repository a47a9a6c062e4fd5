# Serves the environment to OpenEnv clients, with no authentication:
#   docker build -t my-env . && docker run -p 127.0.0.1:8000:8000 my-env
FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /project
COPY . .
RUN mvn --batch-mode --quiet package dependency:copy-dependencies -DincludeScope=runtime \
    && mkdir -p target/dependency && cp target/*.jar target/dependency/

FROM python:3.12-slim-bookworm
RUN apt-get update \
    && apt-get install --yes --no-install-recommends openjdk-17-jre-headless \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home app
WORKDIR /app
COPY lib/iv4xrl-*.whl lib/
RUN pip install --no-cache-dir "$(ls lib/iv4xrl-*.whl)[openenv]"
COPY --from=build /project/target/dependency/ jars/
USER app
EXPOSE 8000
HEALTHCHECK --start-period=30s \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health', timeout=5)"]
CMD ["iv4xrl", "openenv", "com.example.MyEnv", "--classpath", "jars/*", "--log", "-", "--host", "0.0.0.0", "--port", "8000"]

FROM python:3.11-slim-bookworm

RUN apt-get update \
    && apt-get install -y --no-install-recommends tesseract-ocr tesseract-ocr-rus wordnet-base libgl1 libglib2.0-0 \
    && rm -rf /var/lib/apt/lists/*

ARG EXTRAS=postgres
RUN pip install --no-cache-dir torch==2.13.0 --index-url https://download.pytorch.org/whl/cpu
COPY . /src
RUN pip install --no-cache-dir --constraint /src/constraints.txt "/src[$EXTRAS]"

RUN useradd --uid 1000 --create-home askwell && install -d -o askwell /bot /cache
USER askwell
WORKDIR /bot
ENV ASKWELL_CACHE=/cache HF_HOME=/cache/hub ASKWELL_HTTP_HOST=0.0.0.0 ASKWELL_HTTP_PORT=8080
VOLUME ["/bot", "/cache"]
EXPOSE 8080
ENTRYPOINT ["askwell"]
CMD ["serve", "--bot", "/bot"]

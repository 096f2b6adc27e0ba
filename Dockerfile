FROM python:3.11-slim AS build
RUN python -m venv /opt/geo1000
# The pinned libraries first, so that a change of the source reuses their layer.
COPY requirements.txt requirements-s3.txt /source/
RUN /opt/geo1000/bin/pip install --no-cache-dir -r /source/requirements.txt -r /source/requirements-s3.txt
COPY . /source
RUN /opt/geo1000/bin/pip install --no-cache-dir "/source[s3]"

FROM python:3.11-slim
RUN useradd --uid 1000 --user-group --no-create-home geo1000 \
    && install -d -o geo1000 -g geo1000 -m 700 /data /backups
COPY --from=build /opt/geo1000 /opt/geo1000
ENV PATH=/opt/geo1000/bin:$PATH PYTHONUNBUFFERED=1 GEO1000_DATA_DIR=/data
USER geo1000
WORKDIR /data
VOLUME /data
EXPOSE 8000
CMD ["geo1000", "serve", "--host", "0.0.0.0", "--port", "8000"]

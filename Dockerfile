# One image for the bot and its workers. docs/operations.md says how to run it.
FROM python:3.11-slim-bookworm AS build

# Which build of torch: cpu, a CUDA release such as cu126, or nothing for the one that pip would choose.
ARG TORCH=cpu
ENV VIRTUAL_ENV=/opt/tingke UV_NO_CACHE=1 UV_COMPILE_BYTECODE=1
RUN pip install --no-cache-dir uv && python -m venv --without-pip $VIRTUAL_ENV
WORKDIR /source
# The libraries first, so that a change to tingke does not fetch them again.
COPY pyproject.toml constraints.txt ./
RUN uv pip install ${TORCH:+--torch-backend=$TORCH} --constraint constraints.txt --requirement pyproject.toml
COPY . .
RUN uv pip install --no-deps .

FROM python:3.11-slim-bookworm

COPY --from=build /opt/tingke /opt/tingke
RUN useradd --create-home --uid 1000 tingke
USER tingke
WORKDIR /home/tingke
# A new volume takes its owner from the folder that it covers.
RUN mkdir --mode 700 ledger .cache
ENV PATH=/opt/tingke/bin:$PATH TINGKE_HOME=/home/tingke/ledger PKUSEG_HOME=/home/tingke/.cache/pkuseg
CMD ["tingke", "serve"]

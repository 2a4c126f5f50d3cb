# The images of the bot and its workers. docs/docker.md says how to run them.
#   docker build .                 a small one for a CPU, without torch
#   docker build --target gpu .    one with torch, for an NVIDIA card or for training
FROM python:3.11-slim-bookworm AS libraries
ENV VIRTUAL_ENV=/opt/tingke UV_NO_CACHE=1 UV_COMPILE_BYTECODE=1
RUN pip install --no-cache-dir uv && python -m venv --without-pip $VIRTUAL_ENV
WORKDIR /source
# The libraries first, so that a change to tingke does not fetch them again.
COPY pyproject.toml constraints.txt ./
RUN uv pip install --constraint constraints.txt --requirement pyproject.toml

FROM libraries AS cpu-build
COPY . .
RUN uv pip install --no-deps .

FROM libraries AS gpu-build
# Which build of torch: a CUDA release such as cu126, or nothing for the one that pip would choose.
ARG TORCH=
RUN uv pip install ${TORCH:+--torch-backend=$TORCH} --constraint constraints.txt --requirement pyproject.toml --extra train
COPY . .
RUN uv pip install --no-deps .

FROM python:3.11-slim-bookworm AS runtime
RUN useradd --create-home --uid 1000 tingke
USER tingke
WORKDIR /home/tingke
# A new volume takes its owner from the folder that it covers.
RUN mkdir --mode 700 ledger .cache
ENV PATH=/opt/tingke/bin:$PATH TINGKE_HOME=/home/tingke/ledger PKUSEG_HOME=/home/tingke/.cache/pkuseg
CMD ["tingke", "serve"]

FROM runtime AS gpu
COPY --from=gpu-build /opt/tingke /opt/tingke

FROM runtime AS cpu
COPY --from=cpu-build /opt/tingke /opt/tingke

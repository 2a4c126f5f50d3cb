PYTHON ?= python3
# The optional installs, with commas between: gpu, train. A machine with an NVIDIA card gets gpu.
EXTRAS ?= $(if $(findstring GPU 0,$(shell nvidia-smi -L 2>/dev/null)),gpu)

BIN := .venv/bin
UV ?= $(BIN)/uv
PIP_INSTALL := $(BIN)/pip install --constraint constraints.txt

.PHONY: install run test lint lock

install: .venv/installed-$(or $(EXTRAS),plain)

run: install
	@$(BIN)/tingke chat

test: .venv/installed-dev
	$(BIN)/pytest --numprocesses 2 --dist loadfile

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

# Pins what pyproject.toml has gained, and keeps the other pins. `make lock UPGRADE=1` takes the newest of all.
# CUDA's libraries are left out: each build of torch pins its own.
lock: $(UV)
	$(UV) pip compile pyproject.toml --all-extras --universal --python-version 3.11 $(if $(UPGRADE),--upgrade) \
		--no-annotate --custom-compile-command 'make lock' --quiet --output-file constraints.txt
	grep -Ev '^(nvidia-|cuda-|triton)' constraints.txt >.venv/constraints.txt
	mv .venv/constraints.txt constraints.txt

$(BIN)/pip:
	$(PYTHON) -m venv .venv

$(BIN)/uv: | $(BIN)/pip
	$(BIN)/pip install uv

.venv/installed-%: pyproject.toml constraints.txt | $(BIN)/pip
	$(PIP_INSTALL) --editable '.$(if $(filter-out plain,$*),[$*])' </dev/null
	touch $@

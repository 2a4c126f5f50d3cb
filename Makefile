PYTHON ?= python3
BIN := .venv/bin
PIP_INSTALL := $(BIN)/pip install --constraint constraints.txt --editable

.PHONY: install run test lint

install: $(BIN)/tingke

run: install
	@$(BIN)/tingke chat

test: $(BIN)/pytest
	$(BIN)/pytest --numprocesses 2 --dist loadfile

lint: $(BIN)/pytest
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

$(BIN)/pip:
	$(PYTHON) -m venv .venv

$(BIN)/tingke: pyproject.toml constraints.txt | $(BIN)/pip
	$(PIP_INSTALL) . </dev/null
	touch $@

# It stands for all the developers' tools.
$(BIN)/pytest: pyproject.toml constraints.txt | $(BIN)/pip
	$(PIP_INSTALL) '.[dev]' </dev/null
	touch $@

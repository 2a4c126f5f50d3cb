PYTHON ?= python3
BIN := .venv/bin

.PHONY: install run test lint

install: $(BIN)/tingke

$(BIN)/tingke: pyproject.toml constraints.txt
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --constraint constraints.txt --editable '.[dev]' </dev/null
	touch $@

run: install
	@$(BIN)/tingke chat

test: install
	$(BIN)/pytest --numprocesses 2 --dist loadfile

lint: install
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

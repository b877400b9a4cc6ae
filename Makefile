PYTHON ?= python3
BIN := .venv/bin
# Pinned for development only; the package itself accepts a range.
TORCH := torch==2.16.0

.PHONY: demo test lint

demo: .venv/installed
	$(BIN)/cdlang run examples/tour.cd

test: .venv/installed-dev
	$(BIN)/pytest -n 2 --dist worksteal

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet $(TORCH) --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet $(TORCH) --editable ".[dev]"
	touch $@ .venv/installed

PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: run test test-slow lint bench

run: $(INSTALLED)
	GEO1000_DATA_DIR=$${GEO1000_DATA_DIR:-.data} $(BIN)/geo1000 serve --demo --port $(or $(PORT),8000)

test: $(INSTALLED)
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 -rs

test-slow: $(INSTALLED)
	$(BIN)/pytest -m slow --numprocesses 2 -rs

lint: export GEO1000_DATA_DIR := .venv/data
lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run

bench: $(INSTALLED)
	$(BIN)/python -m benchmarks

$(INSTALLED): pyproject.toml requirements.txt requirements-dev.txt requirements-s3.txt locale/*/*/*.po
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@

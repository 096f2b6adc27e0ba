PYTHON ?= python3
BIN := .venv/bin
RUNNABLE := .venv/runnable
INSTALLED := .venv/installed
LOCK := requirements.txt requirements-dev.txt requirements-s3.txt

.PHONY: run test test-slow lint bench

run: $(RUNNABLE)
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

# Only what the site needs, in versions that have wheels for this machine.
$(RUNNABLE): pyproject.toml locale/*/*/*.po
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --prefer-binary --editable .
	touch $@

$(INSTALLED): pyproject.toml $(LOCK) locale/*/*/*.po
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet $(addprefix --requirement ,$(LOCK)) --editable .
	touch $@ $(RUNNABLE)

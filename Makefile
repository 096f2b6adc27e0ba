PYTHON ?= python3
BIN := .venv/bin
RUNNABLE := .venv/runnable
INSTALLED := .venv/installed
LOCK := requirements.txt requirements-dev.txt requirements-s3.txt

# The tests start hundreds of processes. None should compile the source again, wake a pool of
# threads for linear algebra, or wait for a disk.
unexport PYTHONDONTWRITEBYTECODE
IN_MEMORY = $(shell findmnt -nbo AVAIL,OPTIONS /dev/shm 2>/dev/null \
	| awk '$$1 > 4e9 && !/noexec/ { print "/dev/shm"; exit }')
PYTEST = OPENBLAS_NUM_THREADS=1 TMPDIR="$(or $(TMPDIR),$(IN_MEMORY),/tmp)" $(BIN)/pytest -rs
# Tests of whole sites often wait, so three processes suit even two cores.
SLOW_PYTEST = $(PYTEST) --numprocesses 3 --dist loadgroup

.PHONY: run install test test-slow test-servers lint bench

run: $(RUNNABLE)
	GEO1000_DATA_DIR=$${GEO1000_DATA_DIR:-.data} $(BIN)/geo1000 serve --demo --port $(or $(PORT),8000)

install: $(INSTALLED)

test: $(INSTALLED)
	$(PYTEST) --numprocesses auto --maxprocesses 4 --dist worksteal

test-slow: $(INSTALLED)
	$(SLOW_PYTEST) -m slow

# What `make test` on SQLite leaves unproven. It takes DATABASE_URL and REDIS_URL.
test-servers: $(INSTALLED)
	$(SLOW_PYTEST) -m "slow or database"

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

# Nothing is compiled ahead, since the checks import only a small part of what is installed.
$(INSTALLED): pyproject.toml $(LOCK) locale/*/*/*.po
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-compile $(addprefix --requirement ,$(LOCK)) --editable .
	touch $@ $(RUNNABLE)

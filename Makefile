PYTHON ?= python3
BIN = .venv/bin
LOWEST = build/lowest
PYTEST = pytest --numprocesses auto --maxprocesses 4 --dist loadfile

# Compiling every module takes half of an install, so Python caches just those that are used.
export PIP_COMPILE = 0
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-quick test-lowest lint check-install benchmark

demo: .venv/.installed
	$(BIN)/keyspan extract examples/abstracts.jsonl -k 5 --format table
	$(BIN)/keyspan extract examples/work-orders.csv --format table
	$(BIN)/keyspan train examples/labelled-work-orders.csv -o build/work-orders
	$(BIN)/keyspan extract examples/work-orders.csv -m build/work-orders -k auto --format table
	$(BIN)/keyspan evaluate examples/abstracts.jsonl

test test-quick test-lowest: export OMP_NUM_THREADS = 1
# Threads that spin while they wait take minutes when tests share the cores.
test test-lowest: export OMP_WAIT_POLICY = passive
test: .venv/.installed-dev .venv/.spacy-pipeline
	$(BIN)/$(PYTEST)

test-quick: .venv/.installed-quick
	$(BIN)/$(PYTEST) --quick

test-lowest:
	$(PYTHON) -m venv --clear $(LOWEST)
	$(PYTHON) scripts/lowest_versions.py > $(LOWEST)/constraints.txt
	$(LOWEST)/bin/pip install --quiet --constraint $(LOWEST)/constraints.txt --editable ".[dev]"
	scripts/get_spacy_pipeline.sh $(LOWEST)/bin/python
	$(LOWEST)/bin/$(PYTEST)

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy

check-install: .venv/.installed-dev
	scripts/check_install.sh

benchmark: .venv/.installed-benchmarks .venv/.spacy-pipeline
	$(BIN)/python benchmarks/speed.py
	$(BIN)/python benchmarks/peers.py build/peers.png
	$(BIN)/python benchmarks/accuracy.py

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/.installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable ".[$*]"
	touch $@

.venv/.spacy-pipeline: | .venv/.installed-dev
	scripts/get_spacy_pipeline.sh $(BIN)/python
	touch $@

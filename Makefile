PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: setup demo test lint memory

$(VENV)/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

setup: $(VENV)/installed
	$(BIN)/resimind-lean setup

# The examples hold wrong steps on purpose, so the demo succeeds when `check` exits with 1.
demo: setup
	$(BIN)/resimind-lean check examples; test $$? -eq 1

test: setup
	$(BIN)/pytest

lint: $(VENV)/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Makes the starter library anew from its source.
memory: setup
	rm -rf theorem_memory/events.jsonl theorem_memory/seal.json theorem_memory/lean
	$(BIN)/resimind-lean memory add theorem_memory/Classical.lean --library theorem_memory
	$(BIN)/resimind-lean memory export theorem_memory/lean --library theorem_memory
	cd theorem_memory/lean && rm -r ResiMind lakefile.toml lean-toolchain

PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: setup demo test lint memory browser audit

$(VENV)/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

setup: $(VENV)/installed
	$(BIN)/resimind-lean setup

# The examples hold wrong steps on purpose, so the demo succeeds when `check` exits with 1.
demo: setup
	$(BIN)/resimind-lean check examples; test $$? -eq 1

# The HTML report and the web page are tested in a real browser.
browser:
	@command -v chromium || command -v google-chrome \
	  || (apt-get update -qq && apt-get install -y -qq chromium) \
	  || (echo "Install Chromium, which the tests need." && false)

# Kimina's client needs Python 3.12, so it gets one of its own.
$(VENV)/python312/installed: | $(VENV)/installed
	$(BIN)/python tests/python312.py $(VENV)/python312
	$(VENV)/python312/bin/python -m pip install --quiet kimina-client==0.2.1 pygments
	touch $@

test: setup browser $(VENV)/python312/installed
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

audit: setup
	$(BIN)/resimind-lean ci

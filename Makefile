PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/pip install --constraint constraints.txt
# On Linux the default build of torch brings several GB of CUDA, which Askwell never uses.
CPU_TORCH := $(shell grep '^torch==' constraints.txt)+cpu

.PHONY: install demo test

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) scripts/check_system.py
	@echo "Installing Askwell's libraries into .venv/: under 3 GB on disk"
	$(PYTHON) -m venv .venv
ifeq ($(shell uname -s),Linux)
	$(BIN)/pip install --quiet --no-deps $(CPU_TORCH) 2>/dev/null || \
	$(BIN)/pip install --no-deps $(CPU_TORCH) --index-url https://download.pytorch.org/whl/cpu
endif
	$(PIP) --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(PIP) --editable ".[dev]"
	touch $@

demo: .venv/installed
	$(BIN)/askwell chat

test: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest

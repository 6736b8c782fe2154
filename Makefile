# Needs only Python 3.11 or later. Everything is installed inside this folder.

PYTHON ?= python3
UV := $(shell command -v uv || echo .tools/bin/uv)
BIN := .venv/bin
INSTALL := $(UV) pip install --quiet --python .venv --constraints constraints.txt --editable ".[embedded]"

.PHONY: demo all lint types test reference pins

demo: .venv/installed
	$(BIN)/rentl demo

all: lint types test

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports

types: .venv/installed-dev
	$(BIN)/pyright

test: .venv/installed-dev
	$(BIN)/pytest -n 2

reference: .venv/installed-dev
	$(BIN)/python -m rentl_cli.reference

pins: | $(UV)
	$(UV) export --quiet --upgrade --all-extras --no-hashes --no-header --no-annotate --no-emit-project -o constraints.txt

.venv/installed: pyproject.toml constraints.txt | .venv/pyvenv.cfg
	$(INSTALL)
	touch $@

.venv/installed-dev: pyproject.toml constraints.txt | .venv/pyvenv.cfg
	$(INSTALL) --group dev
	touch $@ .venv/installed

.venv/pyvenv.cfg: | $(UV)
	$(UV) venv --quiet --python $(PYTHON) .venv

# Debian's Python comes without venv, and other Pythons come without pip.
.tools/bin/uv:
	$(PYTHON) -m pip install --quiet --target .tools uv || ($(PYTHON) -m venv .tools && .tools/bin/pip install --quiet uv)

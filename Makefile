PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint generated

# The broken example is meant to fail, so status 1 is the right one.
demo: .venv/installed
	$(BIN)/python examples/make_models.py build/examples
	$(BIN)/trtbot check build/examples --out build/report; test $$? -eq 1

test: .venv/installed
	$(BIN)/pytest -n auto --maxprocesses 4 -q --cov

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

generated: .venv/installed
	$(BIN)/python scripts/generate.py

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable

.PHONY: install demo test lint bench constraints

install: .venv/.development

demo: .venv/.product
	$(BIN)/evenhand demo

test: install .venv/provider
	$(BIN)/python -m tests.browser.chromium
	$(BIN)/pytest --numprocesses 2 --dist loadfile

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: install .venv/peers
	$(BIN)/python -m benchmarks

# Needs uv. Run it after changing the dependencies in pyproject.toml.
constraints:
	uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file constraints.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "evenhand needs Python 3.11 or later. Name one, as in: make demo PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

# An OpenID Connect provider for the tests. It needs an older authlib than evenhand does.
.venv/provider: | $(BIN)/python
	$(BIN)/python -m pip install --quiet --no-warn-conflicts --target $@ oidc-provider-mock==0.3.4 'authlib<1.7'

# The peers that the benchmarks measure against, apart from the product.
.venv/peers: benchmarks/peers.txt | $(BIN)/python
	$(BIN)/python -m venv $@
	$@/bin/python -m pip install --quiet --requirement $<
	@touch $@

.venv/.product: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing evenhand into .venv"
	$(INSTALL) .
	@touch $@

.venv/.development: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing evenhand and its development tools into .venv"
	$(INSTALL) '.[dev]'
	@touch $@ .venv/.product

PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable

.PHONY: install demo quick test lowest lint generated bench constraints

install: .venv/.development

demo: .venv/.product
	$(BIN)/evenhand demo

quick: install
	$(BIN)/pytest --numprocesses auto --dist loadfile -m 'not slow' --quiet

test: install .venv/provider
	$(BIN)/python -m tests.browser.chromium
	$(BIN)/pytest --numprocesses 2 --dist loadfile

# The product's own dependencies go down to their floors, and the test tools stay as they are.
lowest: .venv/provider
	uv venv --quiet --clear --python $(BIN)/python .venv/lowest
	uv pip compile pyproject.toml $(foreach extra,aif360 als dask folktables oidc,--extra $(extra)) \
		--resolution lowest-direct --python $(BIN)/python --no-header --quiet --output-file .venv/lowest/floors.txt
	uv pip install --quiet --python .venv/lowest --constraint .venv/lowest/floors.txt --editable '.[dev]'
	ln -s ../provider .venv/lowest/provider
	.venv/lowest/bin/pytest --numprocesses 2 --dist loadfile -W default

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

generated: install
	$(BIN)/python -m tools.generate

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

PYTHON ?= python3
BIN := .venv/bin

.PHONY: figures examples test test-torch lowest lint check benchmark generated pins

figures: .venv/runtime
	$(BIN)/mlfigs build

examples: .venv/runtime
	$(BIN)/mlfigs build --config examples/series/config.yaml

test: .venv/dev
	$(BIN)/pytest --numprocesses auto --dist worksteal

test-torch: .venv/dev
	$(BIN)/pip install --quiet torch==2.13.0
	$(BIN)/pytest --override-ini addopts=-rs tests/with_torch

# A build and a check on the oldest libraries that pyproject.toml allows.
LOWEST := .venv/lowest
lowest: .venv/dev
	rm -rf $(LOWEST)
	$(BIN)/uv venv --quiet --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip install --quiet --python $(LOWEST) --resolution lowest-direct --editable '.[mp4]'
	cp -R tests/lowest $(LOWEST)/project
	$(LOWEST)/bin/mlfigs build --config $(LOWEST)/project/config.yaml
	$(LOWEST)/bin/mlfigs check --config $(LOWEST)/project/config.yaml
	$(LOWEST)/bin/python -c 'import mlfigs.watching.watch'

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/snakefmt --check Snakefile examples/blog/Snakefile
	$(BIN)/snakemake --lint

check: .venv/runtime
	$(BIN)/mlfigs check
	$(BIN)/mlfigs check --config examples/series/config.yaml

benchmark: .venv/dev
	$(BIN)/python -m benchmarks $(SUITES)

# The files that are derived from the settings models and from scikit-learn.
generated: .venv/runtime
	$(BIN)/python -m mlfigs.settings.catalogue > .venv/catalogue.json
	mv .venv/catalogue.json src/mlfigs/settings/catalogue.json
	$(BIN)/mlfigs schema > config.schema.json
	$(BIN)/python -m mlfigs.config.reference > docs/config.md

PIN := $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --fork-strategy fewest \
	--no-header --no-annotate
pins: .venv/dev
	$(PIN) --upgrade pyproject.toml --output-file requirements.txt
	$(PIN) --upgrade --group dev --constraint requirements.txt --output-file requirements-dev.txt

.venv/runtime: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --requirement requirements.txt
	$(BIN)/pip install --quiet --no-deps --editable .
	$(BIN)/python -m compileall -q src
	touch $@

.venv/dev: .venv/runtime requirements-dev.txt
	$(BIN)/pip install --quiet --requirement requirements-dev.txt
	touch $@

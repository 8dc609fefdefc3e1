# Override these to choose an interpreter or a build of torch: see docs/install.md.
PYTHON ?= python3
TORCH ?= torch==2.13.0

BIN := $(CURDIR)/.venv/bin
# The workers wait for the same few test models, so more than two gain little.
# Each has one thread, which must be set before it imports torch.
PYTEST := OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist worksteal
FAIRSEQ := $(shell grep -o 'fairseq-fixed==[0-9.]*' setup.cfg)
RECIPES := $(filter-out recipes/lib/%,$(wildcard recipes/*/*.sh))
WRONG_PYTHON := fairseq needs Python 3.11, 3.12 or 3.13: name one, as in make install PYTHON=python3.13. For 3.10 see docs/install.md
export PATH := $(BIN):$(PATH)

.PHONY: install quickstart test test-full lint

install: .venv/installed

# fairseq compiles against torch. An isolated build would download a second torch, so it builds against ours.
# Optimising takes minutes, on three extensions for other models. Those that we use ask for -O3 themselves.
.venv/installed: setup.cfg
	@$(PYTHON) -c 'import sys; sys.exit(None if (3, 11) <= sys.version_info < (3, 14) else "$(WRONG_PYTHON)")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --upgrade pip
	$(BIN)/pip install --quiet $(TORCH) cython numpy setuptools wheel
	CPPFLAGS="-O0 -g0 $$CPPFLAGS" $(BIN)/pip install --quiet --no-build-isolation --no-deps $(FAIRSEQ)
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

quickstart: install
	recipes/starters/quickstart.sh

test: install
	$(PYTEST)

test-full: lint test quickstart
	$(PYTEST) -m slow

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/shellcheck --external-sources --check-sourced .ci/run $(RECIPES)
	$(BIN)/lint-imports

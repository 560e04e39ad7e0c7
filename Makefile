PYTHON ?= python3
CXX ?= c++
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint requirements.lock
DEMO := PATH="$(CURDIR)/$(BIN):$$PATH" examples/demo.sh
# Installing a compiler later makes the next command install Heuristry again, with its kernels.
COMPILER := .venv/compiler-$(if $(shell command -v $(CXX)),found,absent)
BUILD_INPUTS := pyproject.toml requirements.lock hatch_build.py $(wildcard src/heuristry/kernels/*.py)

.PHONY: demo soak test test-local lint tools

demo: | tools
	@echo "The demo has three parts. The times are for two cores and a fast network."
	@echo "  1. Install Heuristry into .venv: 2 minutes, the first time."
	@echo "  2. Plan routes for a spreadsheet, with no model: 20 seconds."
	@echo "  3. Search with a small model on this machine, crash, resume, audit and report: 4 minutes."
	@echo "     The first time adds a 6.2 GB download and 3 minutes, and needs 12 GB of memory."
	@echo "You can stop at any time with Ctrl-C."
	@echo
	@$(MAKE) --no-print-directory --silent .venv/with-nothing
	@$(DEMO) solve
	@echo
	@$(MAKE) --no-print-directory --silent .venv/with-local
	@$(DEMO) search local
	@echo
	@echo "Open demo/routes/stops.svg and demo/report.html in a browser."
	@echo "To use Heuristry yourself, run: source .venv/bin/activate"

test: .venv/with-test
	$(BIN)/pytest --numprocesses 4 --dist worksteal

test-local: .venv/with-test .venv/with-local
	$(BIN)/pytest -m local_model

soak: .venv/with-test
	$(BIN)/python tests/support/simulator.py 10000
	$(BIN)/python tests/support/fleet.py 50

lint: .venv/with-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/with-%: $(BUILD_INPUTS) $(COMPILER) | tools
	@echo "Installing Heuristry into .venv$(if $(filter nothing,$*),,$(empty) with its extra '$*')."
	@$(INSTALL) --editable ".$(if $(filter nothing,$*),,[$*])"
	@touch $@

$(COMPILER): | tools
	@test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	@rm -f .venv/compiler-*
	@touch $@

tools:
	@test "$$(uname)" = Linux || { echo "Heuristry needs Linux. See docs/platforms.md."; exit 1; }
	@$(PYTHON) -c 'import sys, ensurepip; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || { \
	    echo "Python 3.11 or later is needed, with venv. Name it with PYTHON=..., or run:"; \
	    echo "  sudo apt-get install python3 python3-venv python3-dev"; exit 1; }
	@test $(MAKELEVEL) != 0 || command -v $(CXX) >/dev/null || { \
	    echo "There is no C++ compiler, so the routes will be poor and some tests will be skipped."; \
	    echo "To get all of Heuristry, run: sudo apt-get install g++ python3-dev"; echo; }

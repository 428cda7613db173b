# PYTHON makes the environment. FLAGS go on to Streamlit, pytest or a benchmark: make run FLAGS=--server.port=8600
PYTHON ?= python3
VENV := .venv/bin/python
READY := .venv/.ready

# The matrices are small, so more threads only get in the way.
export OPENBLAS_NUM_THREADS ?= 1

.PHONY: run test test-lowest lint site bench accuracy animation

run: $(READY)
	$(VENV) -m streamlit run app.py --server.address=127.0.0.1 $(FLAGS)

# Without bytecode, each worker and each server would compile the source anew.
test: $(READY)
	PYTHONDONTWRITEBYTECODE= $(VENV) -m pytest -n auto --maxprocesses 4 --dist loadgroup --no-loadscope-reorder $(FLAGS)

# The core and the table reader, on the oldest libraries that requirements.txt allows.
test-lowest: $(READY)
	$(VENV) -m pip install --quiet --upgrade --no-deps --target .cache/lowest $$(sed -n 's/>=/==/p' requirements.txt)
	PYTHONPATH=.cache/lowest $(VENV) -m pytest -n 2 tests/core tests/tables $(FLAGS)

lint: $(READY) node_modules/.ready
	$(VENV) -m ruff check
	$(VENV) -m ruff format --check
	$(VENV) -m mypy
	.venv/bin/lint-imports
	npm run lint
	npm run types

# LESSONS names a folder of lesson files for the gallery.
site: $(READY) node_modules/.ready
	$(VENV) -m tools.site $(if $(LESSONS),--lessons "$(LESSONS)") $(FLAGS)

bench: $(READY) node_modules/.ready
	$(VENV) -m benchmarks $(FLAGS)

accuracy: $(READY)
	$(VENV) -m benchmarks.accuracy $(FLAGS)

animation: $(READY)
	$(VENV) -m docs.record $(FLAGS)

# pip reads dependency groups from 25.1 on.
$(READY): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Fitscape needs Python 3.11 or later: make PYTHON=python3.11 ...")'
	$(VENV) -m pip --version >/dev/null 2>&1 || $(PYTHON) -m venv .venv
	$(VENV) -m pip install --quiet 'pip>=25.1'
	$(VENV) -m pip install --quiet -r requirements.txt --group dev
	touch $@

node_modules/.ready: package.json
	npm install --no-package-lock --no-audit --no-fund
	touch $@

BIN := .venv/bin

.PHONY: demo play games soak bench check test test-pi lint lint-page lock

demo: .venv/runtime
	$(BIN)/sharkboard demo

# CAMERA=0 takes this computer's own camera instead of a phone's. LISTEN=HOST:PORT moves the page.
play: .venv/runtime
	@$(BIN)/sharkboard host $(if $(CAMERA),--camera "$(CAMERA)") $(if $(LISTEN),--listen "$(LISTEN)")

games: .venv/runtime
	$(BIN)/python -m tools.games.many

soak: .venv/dev
	$(BIN)/python -m tests.soak.games
	$(BIN)/python -m tests.soak.kills

# JOBS="stop GET" picks the jobs whose names begin with those words.
bench: .venv/runtime
	$(BIN)/python -m tools.benchmarks $(JOBS)

# Each core has a worker already, so threads in the libraries would only spin.
# Without bytecode, each of the many processes that the tests start would compile the sources anew.
PYTEST := PYTHONDONTWRITEBYTECODE= OPENBLAS_NUM_THREADS=1 OPENCV_FOR_THREADS_NUM=1 $(BIN)/pytest -n auto --dist worksteal

check: lint
	$(PYTEST) -m "not (film or browser or process or slow)"

test: lint .venv/micropython .venv/chromium
	$(PYTEST)

# Needs root, QEMU and, for its first run, the internet. CHECKS="boot sigkill" picks some.
test-pi: .venv/runtime
	$(BIN)/python -m tools.pi $(CHECKS)

lint: .venv/dev lint-page
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# `npm run format` mends the layout.
ifneq ($(and $(shell command -v node),$(shell command -v npm)),)
lint-page: node_modules/.package-lock.json
	npm run --silent check
else
lint-page:
	@echo "Skipped Biome and tsc on the page's JavaScript: they need Node.js and npm."
	@test -z "$$CI"
endif

node_modules/.package-lock.json: package.json package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund

# Needs uv. Run it after changing the dependencies in pyproject.toml.
LOCK := uv pip compile --quiet --universal --python-version 3.11 --generate-hashes --no-header pyproject.toml
lock:
	$(LOCK) -o requirements/runtime.lock
	$(LOCK) --group dev --constraint requirements/runtime.lock --no-annotate -o requirements/dev.lock
	$(LOCK) --extra pi --group build --constraint requirements/runtime.lock --no-annotate -o requirements/pi.lock
	echo uv | uv pip compile --quiet --python-version 3.8 --generate-hashes --no-header --no-annotate - -o requirements/fetch-python.lock

# Only ready-made packages, so that no compiler is needed.
PIP_INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check
.venv/runtime: pyproject.toml requirements/runtime.lock
	@tools/make-venv.sh
	@echo "Installing into .venv. The first time needs the internet and some minutes."
	@$(PIP_INSTALL) --no-deps --editable .
	@$(PIP_INSTALL) --only-binary :all: -r requirements/runtime.lock
	@$(BIN)/python -m compileall -q controller vision
	@touch $@

# However new its stamp, a .venv is broken once its Python is gone or its folder has moved.
ifneq ($(shell test -x $(BIN)/python && grep -qsF "$(CURDIR)/.venv/" $(BIN)/sharkboard && echo works),works)
.PHONY: .venv/runtime
endif

.venv/dev: .venv/runtime requirements/dev.lock
	$(PIP_INSTALL) -r requirements/dev.lock
	touch $@

# For the firmware's tests. Where it cannot be had they are skipped, except in CI.
.venv/micropython: | .venv/dev
	-$(BIN)/python tests/firmware/interpreter.py

# For the page's tests, likewise.
.venv/chromium: | .venv/dev
	-$(BIN)/python -m tests.web.chromium && touch $@

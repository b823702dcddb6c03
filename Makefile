PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

# Deno fetches type declarations from npm. Let it trust this machine's certificates, as pip does.
export DENO_TLS_CA_STORE ?= mozilla,system
export DENO_NO_UPDATE_CHECK := 1

.PHONY: serve test lint browser

serve: $(VENV)/installed
	$(BIN)/tinylm serve $(ARGS)

test: lint browser
	$(BIN)/pytest $(ARGS)

lint: $(VENV)/installed-test
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/deno lint
	$(BIN)/deno fmt --check
	$(BIN)/deno check web/scripts

# A chromium on PATH; else Debian's, if we may install it; else Playwright's own.
browser: $(VENV)/installed-test
	@if command -v chromium >/dev/null; then :; \
	elif [ "$$(id -u)" = 0 ] && grep -qsx ID=debian /etc/os-release; then \
		apt-get update -q && DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends chromium; \
	else $(BIN)/playwright install chromium; fi

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "tinylm needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable .
	touch $@

$(VENV)/installed-test: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable '.[test]'
	touch $@ $(VENV)/installed

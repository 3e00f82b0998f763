# Every target sets up what it needs in .venv, given Python 3.11 or later and a C++20 compiler.
PYTHON ?= python3
BIN := .venv/bin
BUILD := build/python
CPP := $(shell find src/cpp -type f)
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: demo test lint bench clean

demo: .venv/installed
	hwfast demo

test: .venv/extra-test
	pytest

bench: .venv/extra-bench
	pytest benchmarks

lint: .venv/extra-lint .venv/extra-test
	ruff check .
	ruff format --check .
	mypy
	clang-format --dry-run --Werror $(CPP)
	printf '%s\n' $(filter %.cpp,$(CPP)) | xargs -n 1 -P $$(getconf _NPROCESSORS_ONLN) clang-tidy --quiet -p $(BUILD)

clean:
	rm -rf .venv build

INSTALL = $(BIN)/pip install --quiet --no-build-isolation --config-settings build-dir=$(BUILD) --editable

.venv/tools:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet scikit-build-core pybind11 cmake ninja
	touch $@

.venv/installed: .venv/tools pyproject.toml CMakeLists.txt $(CPP)
	$(INSTALL) .
	touch $@

.venv/extra-%: .venv/installed
	$(INSTALL) '.[$*]'
	touch $@

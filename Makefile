# Every target sets up what it needs in .venv, given Python 3.11 or later and a C++20 compiler.
PYTHON ?= python3
BIN := .venv/bin
BUILD := build/python
CPP := $(shell find src -name '*.cpp' -o -name '*.hpp' -o -name '*.h')
TABLES := $(shell find src -name '*.inc')
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: demo test lint sanitize bench clean

demo: .venv/installed
	$(BIN)/hwfast demo

test: .venv/extra-test
	$(BIN)/pytest

lint: .venv/extra-lint .venv/extra-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/python -m mypy.stubtest --mypy-config-file pyproject.toml hwfast._core
	$(BIN)/clang-format --dry-run --Werror $(CPP) $(wildcard examples/*.c fuzz/*.cpp)
	printf '%s\n' $(filter %.cpp,$(CPP)) | \
	  xargs -n 1 -P $$(getconf _NPROCESSORS_ONLN) $(BIN)/clang-tidy --quiet -p $(BUILD)

sanitize: .venv/extra-test
	bash tools/sanitize

bench: .venv/extra-bench
	$(BIN)/pytest benchmarks --benchmark-json build/kernels.json
	$(BIN)/python -m benchmarks.table build/kernels.json

clean:
	rm -rf .venv build

INSTALL = $(BIN)/pip install --quiet --no-build-isolation \
  --config-settings build-dir=$(BUILD) --editable

.venv/tools:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet scikit-build-core pybind11 cmake ninja
	touch $@

.venv/installed: .venv/tools pyproject.toml CMakeLists.txt $(wildcard cmake/*) $(CPP) $(TABLES)
	$(INSTALL) .
	touch $@

.venv/extra-%: .venv/installed
	$(INSTALL) '.[$*]'
	touch $@

# A thin front for CMake. `make` only builds; the other targets first install what is missing, on Debian or Ubuntu.

BUILD ?= build
JOBS ?= $(shell nproc)
CONFIGURE = cmake -S . -B $(BUILD) $(CMAKE_OPTIONS)
COMPILE = cmake --build $(BUILD) --parallel $(JOBS)
CTEST = ctest --output-on-failure --parallel $(JOBS)
PYTHON = $(abspath $(BUILD))/python-tools/bin/python
SANITIZED = $(BUILD)/sanitized
FUZZ_SECONDS ?= 600
MAKEFLAGS += --no-print-directory

.PHONY: brisk demo deb test test-slow test-sanitized fuzz lint clean with-python sanitized-programs

brisk:
	$(CONFIGURE)
	$(COMPILE) --target brisk brisk_library

demo:
	tools/install-packages.sh build
	$(MAKE) brisk
	mkdir -p $(BUILD)/demo
	cd $(BUILD)/demo && ../brisk lmp -in "$(CURDIR)/examples/argon-melt/in.melt"

deb:
	tools/install-packages.sh build package
	$(MAKE) brisk
	cd $(BUILD) && cpack

test:
	tools/install-packages.sh build test
	$(CONFIGURE) -DBRISK_TESTS=ON
	$(COMPILE)
	$(CTEST) --test-dir $(BUILD) --label-exclude slow

with-python:
	tools/install-packages.sh build test python
	test -x $(PYTHON) || python3 -m venv $(BUILD)/python-tools
	$(PYTHON) -m pip install --quiet --disable-pip-version-check -r tools/requirements.txt
	$(CONFIGURE) -DBRISK_TESTS=ON -DBRISK_PYTHON=ON -DPython_EXECUTABLE=$(PYTHON)

test-slow: with-python
	tools/install-packages.sh browser
	$(COMPILE)
	$(CTEST) --test-dir $(BUILD) --label-regex slow

sanitized-programs:
	tools/install-packages.sh build test sanitize
	cmake -S . -B $(SANITIZED) -DCMAKE_CXX_COMPILER=clang++-14 -DBRISK_SANITIZE=ON -DBRISK_TESTS=ON \
	      -DBRISK_NATIVE_ONLY=ON -DBRISK_MPI=OFF
	cmake --build $(SANITIZED) --parallel $(JOBS) --target sanitized_tests

test-sanitized: sanitized-programs
	$(CTEST) --test-dir $(SANITIZED) --label-regex sanitized

fuzz: sanitized-programs
	python3 -B tests/fuzz/fuzz.py $(SANITIZED) $(BUILD)/fuzz $(FUZZ_SECONDS) $(PARSERS)

lint: with-python
	tools/install-packages.sh lint
	tools/lint.sh $(BUILD) $(JOBS)

clean:
	rm -rf $(BUILD)

# A thin front for CMake. `make` only builds; the other targets first install what is missing, on Debian or Ubuntu.

BUILD ?= build
JOBS ?= $(shell nproc)
CONFIGURE = cmake -S . -B $(BUILD) $(CMAKE_OPTIONS)
COMPILE = cmake --build $(BUILD) --parallel $(JOBS)
CTEST = cd $(BUILD) && ctest --output-on-failure --parallel $(JOBS)
MAKEFLAGS += --no-print-directory

.PHONY: brisk demo test test-opencl test-programs lint clean

brisk:
	$(CONFIGURE)
	$(COMPILE) --target brisk

demo:
	tools/install-packages.sh build
	$(MAKE) brisk
	mkdir -p $(BUILD)/demo
	cd $(BUILD)/demo && ../brisk lmp -in "$(CURDIR)/examples/argon-melt/in.melt"

test-programs:
	tools/install-packages.sh build test
	$(CONFIGURE) -DBRISK_TESTS=ON
	$(COMPILE)

test: test-programs
	$(CTEST) --label-exclude slow

test-opencl: test-programs
	$(CTEST) --label-regex slow

lint:
	tools/install-packages.sh build test lint
	$(CONFIGURE) -DBRISK_TESTS=ON
	tools/lint.sh $(BUILD) $(JOBS)

clean:
	rm -rf $(BUILD)

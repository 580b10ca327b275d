# `make help` lists the targets and the options.

BUILD ?= build
REFERENCE ?= ../shared/reference
PYTHON ?= python3
PVPYTHON ?= pvpython

MAKEFLAGS += --no-builtin-rules
ifeq ($(filter -j%,$(MAKEFLAGS)),)
MAKEFLAGS += -j$(shell nproc 2>/dev/null || echo 2)
endif
ifneq ($(filter clean format,$(MAKECMDGOALS)),)
.NOTPARALLEL:
endif
.DELETE_ON_ERROR:
.DEFAULT_GOAL := all

include mk/toolchain.mk
include mk/build.mk
include mk/lint.mk
include mk/fuzz.mk
include mk/install.mk

.PHONY: all run test test-programs test-paraview test-install test-examples sanitize-gpu validate docs clean help

all: $(PROGRAM) $(PUBLIC_LIBRARY)

run: $(PROGRAM)
	$(PROGRAM) run scenes/dam_break_2d.ini --out out/dam_break_2d --force
	@echo "The gauges' readings are in out/dam_break_2d/probes.csv."

test-programs: $(PROGRAM) $(TEST_PROGRAMS)

test: test-programs
	@tests/run.sh $(BUILD)
	@tests/toolchain.sh $(BUILD)
	@if command -v $(PYTHON) >/dev/null; then \
	    $(PYTHON) -m validation --coarse --spume $(PROGRAM) --out out/validation-coarse; \
	else \
	    echo "Skipped the coarse validation cases: they need $(PYTHON)."; \
	fi

# A target each, so that they run side by side.
PARAVIEW_TESTS := $(addprefix paraview/,$(notdir $(wildcard tests/paraview/test_*.py)))
.PHONY: $(PARAVIEW_TESTS)

test-paraview: $(PARAVIEW_TESTS)

$(PARAVIEW_TESTS): $(PROGRAM)
	@command -v $(PVPYTHON) >/dev/null || \
	    { echo "This needs pvpython: sudo apt-get install paraview python3-paraview" >&2; exit 1; }
	SPUME=$(abspath $(PROGRAM)) $(PVPYTHON) tests/$@

test-install: all
	+PYTHON=$(PYTHON) BUILD=$(BUILD) tests/install/run.sh

# In a copy of the source. Its runs are short, so less optimisation saves time.
test-examples:
	+$(PYTHON) -m tests.examples.test_contributing $(BUILD)/worked-examples CFLAGS=-O1 AVX=0 DOUBLE=0

sanitize-gpu: test-programs
	@tests/sanitize-gpu.sh $(BUILD)

validate: $(PROGRAM) $(BUILD)/tests/kernels/test_materials
	$(if $(CASE),,@tests/run.sh $(BUILD) kernels/test_materials)
	REFERENCE=$(REFERENCE) $(PYTHON) -m validation --spume $(PROGRAM) \
	    $(addprefix --case ,$(CASE)) $(addprefix --device ,$(DEVICE)) $(addprefix --jobs ,$(JOBS))

docs: $(PROGRAM)
	$(PROGRAM) help --markdown >docs/keys.md

clean:
	rm -rf $(BUILD)

define HELP
Targets
  all            build $(PROGRAM) and libspume (the default)
  run            simulate a 2-D dam break
  test           run the unit tests, the toolchain's checks and the coarse validation cases
  test-programs  build the unit tests; tests/run.sh runs them without make
  test-paraview  read Spume's output back with VTK and ParaView, and try view.py
  sanitize-gpu   run the GPU code under compute-sanitizer
  validate       compare with theory and experiment
                 (CASE=name, DEVICE=cpu|gpu|mixed, JOBS=n, REFERENCE=folder of records)
  fuzz           fuzz the readers with libFuzzer (READERS="scene mesh", FUZZ_SECONDS=600)
  test-install   install into a scratch folder, and use the library, the Python package and the manual
  test-examples  build and check the worked examples of docs/contributing.md
  install        install the program, the library and the scenes (PREFIX=/usr/local, DESTDIR=)
  uninstall      remove them again
  dist           make a source archive in $(BUILD)
  docs           write docs/keys.md from the table of keys
  lint           run clang-format, clang-tidy, ruff and mypy
  format         reformat the source
  clean          remove $(BUILD)

Options
  BUILD=folder       where to build
  CUDA=0             build for the CPU only, even where there is nvcc
  CUDA_ARCH="80 90"  GPU architectures (default: the local GPU's, or else a common few)
  NVCC=path          the CUDA toolkit to use (11.8 or later; a V100 needs one before 13)
  MPI=0              build without MPI, even where there is mpicc (MPICC=path)
  AVX=0              leave out the CPU's AVX code: quicker to build, and slower to run
  AVX=2              leave out only AVX-512
  DOUBLE=0           leave out precision = double, which halves the build
  DOUBLE=cpu         leave it out only on the GPU
  SHARDS=N           compile the GPU's stages in N parts side by side; 6 by default
  DEBUG=1            add debugging information
  SANITIZE=1         build for the CPU only, with ASan and UBSan
  WERROR=1           make warnings in the product's source errors
  FETCH=1            use packages fetched into .deps/ in place of the system's libraries
  V=1                show every command
endef

help:
	@: $(info $(HELP))

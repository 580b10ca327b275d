# Formatting and static analysis.

CLANG_FORMAT ?= clang-format
CLANG_TIDY ?= clang-tidy
RUFF ?= ruff
MYPY ?= mypy
# How far the analyser follows one function. Its own quick setting is 75000, and its deep one 225000.
ANALYZER_NODES ?= 30000

FORMATTED := $(foreach suffix,c h cu cuh,$(call find,$(ROOMS) examples mk tests,*.$(suffix)))

# One target for each file and variant, as tidy/VARIANT/FILE. Three variants reach every
# instruction set and both precisions.
TIDY_VARIANTS := generic-double $(addsuffix -mixed,$(filter-out generic,$(INSTRUCTION_SETS)))
TIDY_TARGETS := $(addprefix tidy/plain/,$(PLAIN_C) $(CLI_C) $(TEST_C) $(SUPPORT_C) tests/fuzz/entry.c \
    examples/front.c mk/openmp.c mk/streams.c) $(addprefix tidy/mpi/,$(MPI_C)) \
    $(foreach variant,$(TIDY_VARIANTS),$(addprefix tidy/$(variant)/,$(SIMD_C)))
tidy_variant = $(word 2,$(subst /, ,$@))
tidy_file = $(patsubst tidy/$(tidy_variant)/%,%,$@)

.PHONY: lint lint-format lint-tidy lint-python format $(TIDY_TARGETS)

lint: lint-format lint-python lint-tidy

lint-format:
	$(Q)$(CLANG_FORMAT) --dry-run --Werror $(FORMATTED)

lint-tidy: $(TIDY_TARGETS)

# Without carets, clang does not count the warnings that it hid in system headers.
$(TIDY_TARGETS): $(NEEDED_SETTINGS) $(SETTINGS)/cmocka
	@echo "  TIDY  $(tidy_file) $(filter-out plain,$(tidy_variant))"
	$(Q)$(CLANG_TIDY) --quiet $(tidy_file) -- $(C_LANGUAGE) -fno-caret-diagnostics -Wno-psabi -Isim/api \
	    -Xclang -analyzer-config -Xclang max-nodes=$(ANALYZER_NODES) \
	    $(call variant_flags,$(tidy_variant)) $(call compile_with,$(NEEDED) cmocka) \
	    $(if $(filter tests/%,$(tidy_file)),$(TEST_LANGUAGE) -include mk/cmocka-for-analysis.h)

lint-python:
	$(RUFF) format --check .
	$(RUFF) check .
	$(MYPY)

format:
	$(Q)$(CLANG_FORMAT) -i $(FORMATTED)
	$(RUFF) format .

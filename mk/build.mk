# What is compiled, in which variants, and how it is linked.

comma := ,
ROOMS := base neighbor kernels output sim
find = $(sort $(shell find $1 -type f -name '$2' 2>/dev/null))

PRODUCT_C := $(call find,$(ROOMS),*.c)
CLI_C := $(filter sim/cli/%,$(PRODUCT_C))
SIMD_C := $(filter %.simd.c,$(PRODUCT_C))
MPI_C := $(if $(MPI_FLAGS),$(filter %.mpi.c,$(PRODUCT_C)))
PLAIN_C := $(filter-out $(CLI_C) $(SIMD_C) %.mpi.c,$(PRODUCT_C))
PRODUCT_CU := $(if $(NVCC),$(call find,$(ROOMS),*.cu))
TEST_C := $(call find,tests,test_*.c)
SUPPORT_C := $(wildcard tests/support/*.c)

# A variant's name is a list of words such as avx2-double, each standing for its FLAGS_word.
# Only the drivers come in both precisions.
SIMD_VARIANTS := $(foreach set,$(INSTRUCTION_SETS),$(addprefix $(set)-,mixed $(CPU_DOUBLE)))
variant_flags = $(foreach word,$(subst -, ,$1),$(FLAGS_$(word)))
objects = $(foreach variant,$1,$(patsubst %,$(BUILD)/objects/$(variant)/%.o,$2))

# See kernels/backend/shards.cuh.
SHARD_VARIANTS := $(foreach shard,$(SHARD_NAMES),$(addsuffix -$(shard),mixed $(GPU_DOUBLE)))
STAGES_CU := $(filter kernels/backend/stages%,$(PRODUCT_CU))
DRIVER_CU := $(filter kernels/backend/driver%,$(PRODUCT_CU))

# The slowest come first, so that they do not end the build alone.
LIBRARY_OBJECTS := \
    $(call objects,$(SHARD_VARIANTS),$(STAGES_CU)) \
    $(call objects,plain,$(filter-out $(STAGES_CU) $(DRIVER_CU),$(PRODUCT_CU))) \
    $(call objects,mixed $(GPU_DOUBLE),$(DRIVER_CU)) \
    $(call objects,$(SIMD_VARIANTS),$(filter kernels/%,$(SIMD_C))) \
    $(call objects,$(INSTRUCTION_SETS),$(filter-out kernels/%,$(SIMD_C))) \
    $(call objects,plain,$(PLAIN_C) mk/openmp.c) $(call objects,mpi,$(MPI_C)) \
    $(BUILD)/objects/typeface.o
EXAMPLE_FILES := $(sort $(wildcard scenes/*.*))
CLI_OBJECTS := $(call objects,plain,$(CLI_C)) $(BUILD)/objects/examples.o
SUPPORT_OBJECTS := $(call objects,test,$(SUPPORT_C))
TEST_OBJECTS := $(call objects,test,$(TEST_C))

PROGRAM := $(BUILD)/spume
ARCHIVE := $(BUILD)/libspume.a
VERSION := $(shell sed -n 's/^.define SPUME_VERSION "\(.*\)"/\1/p' sim/api/spume.h)
# A program that was built against one release works with every later one, so this never changes.
SONAME := libspume.so.1
PUBLIC_LIBRARY := $(BUILD)/lib/libspume.so
SHARED_LIBRARY := $(BUILD)/lib/libspume-tests.so
TEST_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(TEST_C))
# Device code is large, so the tests share one copy of it.
TESTED_LIBRARY := $(if $(NVCC),$(SHARED_LIBRARY),$(ARCHIVE))

ifeq ($(V),1)
announce = @mkdir -p $(@D)
else
announce = @mkdir -p $(@D); echo "  $1"
Q := @
endif

# Each file of settings is rewritten only when it differs, and then rebuilds what depends on it.
SETTINGS := $(BUILD)/settings
SETTING_c = $(CC) $(C_FLAGS) $(C_ERRORS) $(SIMD_FLAGS) $(CFLAGS) \
    $(call variant_flags,$(SIMD_VARIANTS) mpi)
SETTING_cuda = $(NVCC) $(CUDA_FLAGS) $(CUDA_ERRORS) $(NVCCFLAGS)
SETTING_link = $(LINK_FLAGS) $(LIBRARIES) $(LIBRARY_OBJECTS) $(CLI_OBJECTS) $(SUPPORT_OBJECTS)
remember = mkdir -p $(@D); [ -e $@ ] && [ "$$text" = "$$(cat $@)" ] || printf '%s\n' "$$text" >$@

.PHONY: always
$(SETTINGS)/c $(SETTINGS)/cuda $(SETTINGS)/link: always
	@text='$(subst ','\'',$(strip $(SETTING_$(@F))))'; $(remember)

# These hold two lines: the compiler's flags and the linker's.
NEEDED := inih jansson png stb tiff deflate z
NEEDED_SETTINGS := $(addprefix $(SETTINGS)/,$(NEEDED))
$(NEEDED_SETTINGS) $(SETTINGS)/cmocka $(SETTINGS)/dejavu: always
	@text=$$(CC='$(CC)' FETCH='$(FETCH)' mk/find-library.sh $(@F) $(BUILD)/lib) || exit; $(remember)
compile_with = $(shell sed -sn 1p $(addprefix $(SETTINGS)/,$1))
link_with = $(shell sed -sn 2p $(addprefix $(SETTINGS)/,$1))

DEPENDENCY_FLAGS = -MMD -MP -MF $(@:.o=.d)

define variant_rules
$(BUILD)/objects/$1/%.c.o: %.c $(SETTINGS)/c $(NEEDED_SETTINGS)
	$$(call announce,CC    $$< $(filter-out plain,$1))
	$(Q)$$(CC) $$(C_FLAGS) $$(C_ERRORS) $(if $(filter-out plain mpi,$1),$(SIMD_FLAGS)) \
	    $(call variant_flags,$1) $$(call compile_with,$(NEEDED)) $$(CFLAGS) $$(DEPENDENCY_FLAGS) -c $$< -o $$@

$(BUILD)/objects/$1/%.cu.o: %.cu $(SETTINGS)/cuda
	$$(call announce,NVCC  $$< $(filter-out plain,$1))
	$(Q)$$(NVCC) $$(CUDA_FLAGS) $$(CUDA_ERRORS) $(call variant_flags,$1) $$(NVCCFLAGS) \
	    $$(DEPENDENCY_FLAGS) -c $$< -o $$@
endef
$(foreach variant,plain mpi $(PRECISIONS) $(INSTRUCTION_SETS) $(SIMD_VARIANTS) $(SHARD_VARIANTS),\
    $(eval $(call variant_rules,$(variant))))

# A float's quotient or root may then be two bits out, which saves a twentieth of a step.
$(call objects,plain,kernels/backend/tile_pass.cu) $(call objects,mixed,$(DRIVER_CU)) \
    $(call objects,$(addprefix mixed-,$(SHARD_NAMES)),$(STAGES_CU)): \
    private CUDA_FLAGS += -prec-div=false -prec-sqrt=false

$(TEST_OBJECTS) $(SUPPORT_OBJECTS): $(BUILD)/objects/test/%.o: % $(SETTINGS)/c $(SETTINGS)/cmocka \
    $(NEEDED_SETTINGS)
	$(call announce,CC    $<)
	$(Q)$(CC) $(C_FLAGS) $(TEST_LANGUAGE) $(call compile_with,$(NEEDED) cmocka) $(CFLAGS) \
	    $(DEPENDENCY_FLAGS) -c $< -o $@

# A thin archive, which names the objects and does not copy them.
$(ARCHIVE): $(LIBRARY_OBJECTS) $(SETTINGS)/link
	$(call announce,AR    $@)
	$(Q)rm -f $@ && $(AR) rcsT $@ $(LIBRARY_OBJECTS)

# The programs that load it supply the other libraries, whose archives are not position-independent.
# That of libdeflate hides its functions, so a program cannot pass them on.
$(SHARED_LIBRARY): $(LIBRARY_OBJECTS) $(SETTINGS)/link
	$(call announce,LINK  $@)
	$(Q)$(CC) -shared -Wl,-soname,$(@F) $(LINK_FLAGS) $(LIBRARY_OBJECTS) \
	    $(call link_with,deflate) $(LIBRARIES) -o $@

$(PUBLIC_LIBRARY): $(LIBRARY_OBJECTS) $(call objects,plain,mk/streams.c) mk/exports.map $(SETTINGS)/link
	$(call announce,LINK  $@)
	$(Q)$(CC) -shared -Wl,-soname,$(SONAME),--version-script=mk/exports.map,--wrap=stderr,--wrap=stdin \
	    $(LINK_FLAGS) $(filter %.o,$^) $(call link_with,$(NEEDED)) $(LIBRARIES) -o $@
	$(Q)ln -sf $(@F) $(@D)/$(SONAME)

$(BUILD)/objects/examples.o: $(EXAMPLE_FILES) scenes mk/embed.sh sim/cli/examples.h $(SETTINGS)/c
	$(call announce,EMBED scenes)
	$(Q)mk/embed.sh $(EXAMPLE_FILES) >$(@:.o=.c) && $(CC) $(C_FLAGS) $(CFLAGS) -c $(@:.o=.c) -o $@

$(BUILD)/objects/typeface.o: $(SETTINGS)/dejavu mk/embed-typeface.sh $(SETTINGS)/c
	$(call announce,EMBED typeface)
	$(Q)mk/embed-typeface.sh '$(call link_with,dejavu)' >$(@:.o=.c) && \
	    $(CC) $(C_FLAGS) $(CFLAGS) -c $(@:.o=.c) -o $@

$(PROGRAM): $(ARCHIVE) $(CLI_OBJECTS) $(NEEDED_SETTINGS)
	$(call announce,LINK  $@)
	$(Q)$(CC) $(LINK_FLAGS) $(CLI_OBJECTS) $(ARCHIVE) $(call link_with,$(NEEDED)) $(LIBRARIES) -o $@
	@echo "Built $@ ($(BUILD_NOTE))."

# This test makes calls fail, so it is linked with the objects themselves.
FAILING_TEST := $(BUILD)/tests/sim/test_failures
FAILING_CALLS := calloc realloc posix_memalign fopen rename fsync pthread_create
$(FAILING_TEST): $(ARCHIVE)
$(FAILING_TEST): private WRAPS := $(addprefix -Wl$(comma)--wrap=,$(FAILING_CALLS)) $(LIBRARIES)
$(filter-out $(FAILING_TEST),$(TEST_PROGRAMS)): $(TESTED_LIBRARY)

# The run path is relative to the program, so that the build folder can move to another machine.
$(TEST_PROGRAMS): $(BUILD)/%: $(BUILD)/objects/test/%.c.o $(SUPPORT_OBJECTS)
	$(call announce,LINK  $@)
	$(Q)$(CC) $(LINK_FLAGS) $^ $(call link_with,$(NEEDED) cmocka) $(WRAPS) -lm \
	    -Wl,-rpath,'$$ORIGIN/$(shell echo $(*D) | sed 's|[^/][^/]*|..|g')/lib' -o $@

-include $(wildcard $(patsubst %.o,%.d,\
    $(LIBRARY_OBJECTS) $(CLI_OBJECTS) $(SUPPORT_OBJECTS) $(TEST_OBJECTS)))

# libFuzzer on the readers. It needs clang and its runtime (Debian: clang libclang-rt-dev).

CLANG ?= clang
READERS ?= scene formula mesh ply csv motion vtk raster
FUZZ_SECONDS ?= 600

FUZZER := $(BUILD)/fuzz/fuzzer
FUZZ_FLAGS := $(filter-out -fopenmp -DSPUME_CUDA=%,$(C_LANGUAGE)) -DSPUME_CUDA=0 -O1 -g -Wno-psabi \
    -fsanitize=address,undefined -fno-sanitize-recover=all
FUZZ_OBJECTS := $(patsubst %,$(BUILD)/fuzz/objects/%.o,tests/fuzz/entry.c tests/support/readers.c \
    output/number.c $(filter base/% kernels/data/% neighbor/% sim/input/% sim/mesh/% sim/scene/% sim/geometry/% \
    sim/setup/% sim/waves/%,$(PLAIN_C)))
LIST_OBJECTS := $(patsubst %,$(BUILD)/fuzz/objects/list_%.o,$(INSTRUCTION_SETS))

$(FUZZ_OBJECTS): $(BUILD)/fuzz/objects/%.o: % $(NEEDED_SETTINGS)
	$(call announce,CLANG $<)
	$(Q)$(CLANG) $(FUZZ_FLAGS) -fsanitize=fuzzer-no-link $(call compile_with,$(NEEDED)) \
	    $(DEPENDENCY_FLAGS) -c $< -o $@

$(LIST_OBJECTS): $(BUILD)/fuzz/objects/list_%.o: neighbor/list_cpu.simd.c
	$(call announce,CLANG $< $*)
	$(Q)$(CLANG) $(FUZZ_FLAGS) $(FLAGS_$*) $(DEPENDENCY_FLAGS) -c $< -o $@

$(FUZZER): $(FUZZ_OBJECTS) $(LIST_OBJECTS)
	$(call announce,LINK  $@)
	$(Q)$(CLANG) $(FUZZ_FLAGS) -fsanitize=fuzzer $^ $(call link_with,inih tiff z) \
	    $(shell $(CC) -print-file-name=libgomp.so) -lm -o $@

.PHONY: fuzz $(addprefix fuzz-,$(READERS))
fuzz: $(addprefix fuzz-,$(READERS))

# A finding lands among the seeds, where `make test` replays it.
$(addprefix fuzz-,$(READERS)): fuzz-%: $(FUZZER)
	@mkdir -p $(BUILD)/fuzz/$*
	@echo "  FUZZ  $* for $(FUZZ_SECONDS) s; the log is $(BUILD)/fuzz/$*.log"
	$(Q)READER=$* OMP_NUM_THREADS=1 $(FUZZER) -max_total_time=$(FUZZ_SECONDS) -max_len=4096 -timeout=20 \
	    -artifact_prefix=tests/fuzz/seeds/$*/ $(BUILD)/fuzz/$* tests/fuzz/seeds/$* \
	    $(if $(filter scene,$*),scenes) 2>$(BUILD)/fuzz/$*.log || \
	    { tail -n 40 $(BUILD)/fuzz/$*.log; exit 1; }
	@tail -n 1 $(BUILD)/fuzz/$*.log

-include $(wildcard $(FUZZ_OBJECTS:.o=.d) $(LIST_OBJECTS:.o=.d))

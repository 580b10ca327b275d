// The back ends, each as a cmocka case of its own, so that a missing one counts as skipped.
#ifndef SPUME_TESTS_SUPPORT_BACKENDS_H
#define SPUME_TESTS_SUPPORT_BACKENDS_H

#include "sim/run/simulation.h"
#include "tests/support/testing.h"

typedef struct {
    Machine machine;
    bool double_precision;
} Backend;

// Instrumented code is slow, so under ASan a program runs only the widest instruction set. One that
// tests how vectors are loaded and filled sets this first, to run them all.
extern bool sanitizes_every_isa;

// A case's back end. Skips the case where this machine lacks it, so call it before allocating.
Backend backend_of(void **state);

// clang-format off
#define BACKEND_CASE(test, name, device, layout, isa, precise) \
    {#test " (" name ")", test, NULL, NULL, &(Backend){{device, layout, 1, isa, NULL}, precise}}
#define CPU_CASE(test, name, isa, precise) \
    BACKEND_CASE(test, name, DEVICE_CPU, LAYOUT_AUTO, isa, precise)
#define GPU_CASE(test, name, layout, precise) \
    BACKEND_CASE(test, name, DEVICE_GPU, layout, ISA_GENERIC, precise)

#define CPU_CASES(test, precision, precise) \
    CPU_CASE(test, "generic, " precision, ISA_GENERIC, precise), \
    CPU_CASE(test, "avx2, " precision, ISA_AVX2, precise), \
    CPU_CASE(test, "avx512, " precision, ISA_AVX512, precise)
#define GPU_CASES(test, precision, precise) \
    GPU_CASE(test, "GPU team, " precision, LAYOUT_TEAM, precise), \
    GPU_CASE(test, "GPU wide team, " precision, LAYOUT_WIDE_TEAM, precise), \
    GPU_CASE(test, "GPU half-wide team, " precision, LAYOUT_HALF_WIDE_TEAM, precise), \
    GPU_CASE(test, "GPU block, " precision, LAYOUT_BLOCK, precise)
#define TILE_CASE(test) GPU_CASE(test, "GPU tile, mixed", LAYOUT_TILE, false)
// clang-format on

#define IN_MIXED(test)                                                                             \
    CPU_CASES(test, "mixed", false), GPU_CASES(test, "mixed", false), TILE_CASE(test)
#define IN_DOUBLE(test) CPU_CASES(test, "double", true), GPU_CASES(test, "double", true)
#define IN_BOTH_PRECISIONS(test) IN_MIXED(test), IN_DOUBLE(test)
// The widest instruction set alone, for what takes long.
#define WIDEST_CPU_CASE(test) CPU_CASE(test, "CPU, mixed", ISA_COUNT, false)
#define ON_BOTH(test) WIDEST_CPU_CASE(test), GPU_CASE(test, "GPU", LAYOUT_AUTO, false)
// A small scene takes tiles only when it is asked to.
#define ON_BOTH_AND_TILES(test) ON_BOTH(test), TILE_CASE(test)

#endif

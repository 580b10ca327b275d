// The host as a device.
#define _DEFAULT_SOURCE // NOLINT: the C library's own name, for madvise
#include "base/device.h"

#include "base/threads.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { CACHE_LINE = 64, HUGE_PAGE = 2 << 20 };

static Status cpu_allocate(Device *device, void **data, size_t bytes, Report *report) {
    (void)device;
    const bool large = bytes >= HUGE_PAGE;
    if (posix_memalign(data, large ? HUGE_PAGE : CACHE_LINE, bytes) != 0) {
        *data = NULL;
        return fail(report, STATUS_RESOURCE, "out of memory: could not get %zu more bytes", bytes);
    }
#ifdef MADV_HUGEPAGE
    if (large) // Only a hint: gathers miss the TLB less.
        (void)madvise(*data, bytes, MADV_HUGEPAGE);
#endif
    return STATUS_OK;
}

static void cpu_release(Device *device, void *data) {
    (void)device;
    free(data);
}

static Status cpu_copy(Device *device, void *to, const void *from, size_t bytes, Report *report) {
    (void)device, (void)report;
    memcpy(to, from, bytes);
    return STATUS_OK;
}

static Status cpu_fill(Device *device, void *data, int byte, size_t bytes, Report *report) {
    (void)device, (void)report;
    memset(data, byte, bytes);
    return STATUS_OK;
}

static Status cpu_wait(Device *device, Report *report) {
    (void)device, (void)report;
    return STATUS_OK;
}

static void cpu_close(Device *device) {
    (void)device;
}

Isa isa_best(void) {
#if SPUME_AVX
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
        !__builtin_cpu_supports("bmi2"))
        return ISA_GENERIC;
    if (SPUME_AVX512 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw"))
        return ISA_AVX512;
    return ISA_AVX2;
#else
    return ISA_GENERIC;
#endif
}

const char *isa_name(Isa isa) {
    static const char *const names[ISA_COUNT] = {"generic", "avx2", "avx512"};
    return names[isa];
}

void device_open_cpu(Device *device, int threads, Isa isa) {
    static const DeviceOps ops = {cpu_allocate, cpu_release, cpu_copy, cpu_copy,     cpu_fill,
                                  cpu_wait,     cpu_close,   cpu_copy, cpu_allocate, cpu_release,
                                  cpu_wait,     cpu_wait,    NULL};
    if (threads < 1)
        threads = threads_default();
    *device = (Device){.ops = &ops, .threads = threads, .isa = isa};
    (void)snprintf(device->name, sizeof device->name, "%d thread%s, %s", threads,
                   threads == 1 ? "" : "s", isa_name(isa));
}

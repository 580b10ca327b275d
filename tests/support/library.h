// What the tests of the public header share.
#ifndef SPUME_TESTS_SUPPORT_LIBRARY_H
#define SPUME_TESTS_SUPPORT_LIBRARY_H

#include "sim/api/spume.h"
#include "tests/support/backends.h"

#define assert_status(simulation, call, expected)                                                  \
    do {                                                                                           \
        const spume_status given = (call);                                                         \
        if (given != (expected))                                                                   \
            fail_with("%s gave %d: %s", #call, (int)given, spume_message(simulation));             \
    } while (0)
#define assert_done(simulation, call) assert_status(simulation, call, SPUME_OK)

static inline spume_simulation *loaded(void **state, const char *text, const char *setting) {
    const bool gpu = backend_of(state).machine.device == DEVICE_GPU;
    spume_simulation *simulation = spume_create();
    assert_non_null(simulation);
    assert_done(simulation,
                spume_choose(simulation, SPUME_DEVICE, gpu ? SPUME_DEVICE_GPU : SPUME_DEVICE_CPU));
    assert_done(simulation, spume_choose(simulation, SPUME_THREADS, 1));
    if (setting)
        assert_done(simulation, spume_set(simulation, setting));
    assert_done(simulation, spume_load_text(simulation, text, "test.ini"));
    return simulation;
}

#endif

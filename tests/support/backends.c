#include "tests/support/backends.h"

bool sanitizes_every_isa;

static bool has_gpu(void) {
    Device device;
    Report why = {0};
    const bool found = device_open_gpu(&device, 0, &why) == STATUS_OK;
    device_close(&device);
    return found;
}

Backend backend_of(void **state) {
    Backend backend = *(const Backend *)*state;
    if (backend.machine.isa == ISA_COUNT)
        backend.machine.isa = isa_best();
    if (backend.machine.device == DEVICE_GPU ? !has_gpu() : backend.machine.isa > isa_best())
        skip();
#ifdef __SANITIZE_ADDRESS__
    // Some tests ask for double precision in their scenes, and so still reach it.
    if ((backend.machine.isa < isa_best() || backend.double_precision) && !sanitizes_every_isa)
        skip();
#endif
    return backend;
}

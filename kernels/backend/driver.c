#include "kernels/backend/driver.h"

const Driver *driver_for(const Device *device, bool double_precision) {
#if SPUME_CUDA
    if (device->is_gpu)
        return double_precision ? driver_cuda_double() : driver_cuda_mixed();
#endif
#if SPUME_AVX512
    if (device->isa == ISA_AVX512)
        return double_precision ? driver_avx512_double() : driver_avx512_mixed();
#endif
#if SPUME_AVX
    if (device->isa == ISA_AVX2)
        return double_precision ? driver_avx2_double() : driver_avx2_mixed();
#endif
    (void)device;
    return double_precision ? driver_generic_double() : driver_generic_mixed();
}

#include "kernels/backend/driver.h"

#if SPUME_CPU_DOUBLE
#define ON_CPU(set) (double_precision ? driver_##set##_double() : driver_##set##_mixed())
#else
#define ON_CPU(set) (double_precision ? NULL : driver_##set##_mixed())
#endif

const Driver *driver_for(const Device *device, bool double_precision) {
#if SPUME_CUDA
    if (device->is_gpu && !double_precision)
        return driver_cuda_mixed();
#endif
#if SPUME_CUDA && SPUME_GPU_DOUBLE
    if (device->is_gpu)
        return driver_cuda_double();
#endif
    if (device->is_gpu)
        return NULL;
#if SPUME_AVX512
    if (device->isa == ISA_AVX512)
        return ON_CPU(avx512);
#endif
#if SPUME_AVX
    if (device->isa == ISA_AVX2)
        return ON_CPU(avx2);
#endif
    return ON_CPU(generic);
}

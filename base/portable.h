// What lets one header compile as C11 for the host and as CUDA C++ for the device.
#ifndef SPUME_BASE_PORTABLE_H
#define SPUME_BASE_PORTABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// HOST_DEVICE marks a function that both back ends run; HOST_DEVICE_INLINE also forces it inline.
#ifdef __CUDACC__
#define HOST_DEVICE static inline __host__ __device__
#define HOST_DEVICE_INLINE static __forceinline__ __host__ __device__
#else
#define HOST_DEVICE static inline
// Instrumented kernels take minutes to compile if all is inlined.
#ifdef __SANITIZE_ADDRESS__
#define HOST_DEVICE_INLINE static inline
#else
#define HOST_DEVICE_INLINE static inline __attribute__((always_inline))
#endif
#endif

#if defined(__CUDA_ARCH__)
#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("unroll 1")
#elif defined(__CUDACC__)
#define UNROLL
#define NO_UNROLL
#else
#define UNROLL _Pragma("GCC unroll 32")
#define NO_UNROLL
#endif

#ifdef __cplusplus
#define BEGIN_C extern "C" {
#define END_C }
#define ZEROED                                                                                     \
    {}
#else
#define BEGIN_C
#define END_C
#define ZEROED                                                                                     \
    { 0 }
#endif

// Pastes two tokens together, after expanding them.
#define JOIN(a, b) JOIN_EXPANDED(a, b)
#define JOIN_EXPANDED(a, b) a##b

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
// Points `item` at each element in turn. An empty array may be NULL.
#define FOR_EACH(item, array, count)                                                               \
    for (__typeof__(&*(array)) item = (array); item && item < (array) + (count); item++)
#define PI 3.14159265358979323846

#endif

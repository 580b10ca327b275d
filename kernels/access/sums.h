// The sums of a stage over pairs. Their number and their names follow from one list.
//
// A stage or a term lists them as `#define name_SUMS(S) S(Scalar, weight) S(Vector, force)`, and
// DECLARE_SUMS(name) makes two structs of those members: `name_Lanes` of wide values, which its
// pair function adds to, and `name_Sums` of reals, which its finish reads. A back end sees only
// flat arrays, through the functions that are made here too.
#ifndef SPUME_KERNELS_ACCESS_SUMS_H
#define SPUME_KERNELS_ACCESS_SUMS_H

#include "kernels/access/wide.h"
#include "kernels/data/stage.h"

typedef wide WideScalar;
typedef real RealScalar;
typedef Wide3 WideVector;
typedef Real3 RealVector;
typedef WideTensor WideMatrix;
typedef Tensor RealMatrix;

typedef struct {
    real of[6]; // xx yy zz xy yz xz
} RealSymmetric;

DEVICE_INLINE wide *pack_Scalar(wide *to, wide value) {
    *to = value;
    return to + 1;
}

DEVICE_INLINE wide *pack_Vector(wide *to, Wide3 v) {
    return pack_Scalar(pack_Scalar(pack_Scalar(to, v.x), v.y), v.z);
}

DEVICE_INLINE wide *pack_Symmetric(wide *to, WideSymmetric s) {
    return pack_Vector(pack_Vector(to, wide3(s.xx, s.yy, s.zz)), wide3(s.xy, s.yz, s.xz));
}

DEVICE_INLINE wide *pack_Matrix(wide *to, WideTensor t) {
    return pack_Vector(pack_Vector(pack_Vector(to, t.row[0]), t.row[1]), t.row[2]);
}

DEVICE_INLINE RealScalar unpack_Scalar(const real *from) {
    return *from;
}

DEVICE_INLINE RealVector unpack_Vector(const real *from) {
    return real3_at(from);
}

DEVICE_INLINE RealSymmetric unpack_Symmetric(const real *from) {
    const RealSymmetric s = {{from[0], from[1], from[2], from[3], from[4], from[5]}};
    return s;
}

DEVICE_INLINE RealMatrix unpack_Matrix(const real *from) {
    return tensor_of_nine(from);
}

#define REALS_IN(Shape) ((int)(sizeof(Real##Shape) / sizeof(real)))
#define WIDE_SUM(Shape, member) Wide##Shape member;
#define REAL_SUM(Shape, member) Real##Shape member;
#define COUNT_SUM(Shape, member) +REALS_IN(Shape)
#define PACK_SUM(Shape, member) to = pack_##Shape(to, lanes->member);
#define UNPACK_SUM(Shape, member) sums->member = unpack_##Shape(from), from += REALS_IN(Shape);
#define DESCRIBE_SUM(Shape, member) info->name = #member, info->count = REALS_IN(Shape), info++;

// The last member lets the list be empty.
#define DECLARE_SUMS_OF(prefix, SUMS)                                                              \
    typedef struct {                                                                               \
        SUMS(WIDE_SUM) char end;                                                                   \
    } prefix##_Lanes;                                                                              \
    typedef struct {                                                                               \
        SUMS(REAL_SUM) char end;                                                                   \
    } prefix##_Sums;                                                                               \
    DEVICE_INLINE wide *prefix##_pack(const prefix##_Lanes *lanes, wide *to) {                     \
        (void)lanes;                                                                               \
        SUMS(PACK_SUM) return to;                                                                  \
    }                                                                                              \
    DEVICE_INLINE const real *prefix##_unpack(const real *from, prefix##_Sums *sums) {             \
        sums->end = 0;                                                                             \
        SUMS(UNPACK_SUM) return from;                                                              \
    }                                                                                              \
    static inline SumInfo *prefix##_describe(SumInfo *info) {                                      \
        SUMS(DESCRIBE_SUM) return info;                                                            \
    }                                                                                              \
    enum { prefix##_SUM_COUNT = 0 SUMS(COUNT_SUM) }
#define DECLARE_SUMS(prefix) DECLARE_SUMS_OF(prefix, prefix##_SUMS)

// For a stage whose Self and sums are those of `base`.
#define SHARE_SUMS(prefix, base)                                                                   \
    typedef base##_Self prefix##_Self;                                                             \
    typedef base##_Lanes prefix##_Lanes;                                                           \
    typedef base##_Sums prefix##_Sums;                                                             \
    DEVICE_INLINE wide *prefix##_pack(const base##_Lanes *lanes, wide *to) {                       \
        return base##_pack(lanes, to);                                                             \
    }                                                                                              \
    DEVICE_INLINE const real *prefix##_unpack(const real *from, base##_Sums *sums) {               \
        return base##_unpack(from, sums);                                                          \
    }                                                                                              \
    static inline SumInfo *prefix##_describe(SumInfo *info) {                                      \
        return base##_describe(info);                                                              \
    }                                                                                              \
    enum { prefix##_SUM_COUNT = base##_SUM_COUNT }

// For the sums of `base`, as the member `common`, and then those of `prefix_SUMS`.
#define EXTEND_SUMS(prefix, base)                                                                  \
    typedef struct {                                                                               \
        base##_Lanes common;                                                                       \
        prefix##_SUMS(WIDE_SUM)                                                                    \
    } prefix##_Lanes;                                                                              \
    typedef struct {                                                                               \
        base##_Sums common;                                                                        \
        prefix##_SUMS(REAL_SUM)                                                                    \
    } prefix##_Sums;                                                                               \
    DEVICE_INLINE wide *prefix##_pack(const prefix##_Lanes *lanes, wide *to) {                     \
        to = base##_pack(&lanes->common, to);                                                      \
        prefix##_SUMS(PACK_SUM) return to;                                                         \
    }                                                                                              \
    DEVICE_INLINE const real *prefix##_unpack(const real *from, prefix##_Sums *sums) {             \
        from = base##_unpack(from, &sums->common);                                                 \
        prefix##_SUMS(UNPACK_SUM) return from;                                                     \
    }                                                                                              \
    static inline SumInfo *prefix##_describe(SumInfo *info) {                                      \
        info = base##_describe(info);                                                              \
        prefix##_SUMS(DESCRIBE_SUM) return info;                                                   \
    }                                                                                              \
    enum { prefix##_SUM_COUNT = base##_SUM_COUNT prefix##_SUMS(COUNT_SUM) }

#endif

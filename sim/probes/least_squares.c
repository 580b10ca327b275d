// By Gram and Schmidt: the monomials are made orthonormal over the points, lowest first.
#include "sim/probes/least_squares.h"

enum { LINEAR_TERMS = 4, QUADRATIC_TERMS = 10 };

// What the earlier terms must leave of a monomial, over the number of points.
#define LEAST_REMAINDER 1e-3

typedef struct {
    double at[MOST_FITTED];
    FitWeight origin;
} Polynomial;

static void make_monomial(Polynomial *made, int term, const Vec3 *points, size_t count) {
    static const int factors[QUADRATIC_TERMS][2] = {{3, 3}, {0, 3}, {1, 3}, {2, 3}, {0, 0},
                                                    {1, 1}, {2, 2}, {0, 1}, {1, 2}, {0, 2}};
    made->origin = (FitWeight){term == 0, vec3(term == 1, term == 2, term == 3)};
    for (size_t k = 0; k < count; k++) {
        const double values[4] = {points[k].x, points[k].y, points[k].z, 1};
        made->at[k] = values[factors[term][0]] * values[factors[term][1]];
    }
}

static double product(const Polynomial *a, const Polynomial *b, size_t count) {
    double sum = 0;
    for (size_t k = 0; k < count; k++)
        sum += a->at[k] * b->at[k];
    return sum;
}

static void add_scaled(FitWeight *to, double factor, FitWeight from) {
    to->value += factor * from.value;
    to->slope = vec3_add_scaled(to->slope, factor, from.slope);
}

void least_squares(const Vec3 *points, size_t count, int degree, FitWeight *weights) {
    Polynomial basis[QUADRATIC_TERMS];
    double squares[QUADRATIC_TERMS];
    int kept = 0;
    for (size_t k = 0; k < count; k++)
        weights[k] = (FitWeight){0};
    for (int term = 0; term < (degree > 1 ? QUADRATIC_TERMS : LINEAR_TERMS); term++) {
        Polynomial *next = &basis[kept];
        make_monomial(next, term, points, count);
        for (int earlier = 0; earlier < kept; earlier++) {
            const double share = product(next, &basis[earlier], count) / squares[earlier];
            for (size_t k = 0; k < count; k++)
                next->at[k] -= share * basis[earlier].at[k];
            add_scaled(&next->origin, -share, basis[earlier].origin);
        }
        squares[kept] = product(next, next, count);
        if (kept > 0 && squares[kept] < LEAST_REMAINDER * squares[0])
            continue;
        for (size_t k = 0; k < count; k++)
            add_scaled(&weights[k], next->at[k] / squares[kept], next->origin);
        kept++;
    }
}

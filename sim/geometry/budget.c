#include "sim/geometry/budget.h"

#include "sim/geometry/period.h"
#include "sim/geometry/sampling.h"

#include <unistd.h>

static const double most_sites = 2147483648.0;

// In spacings from the origin. A double resolves about 1e-5 spacing there.
static const double farthest = 1e11;

typedef struct {
    const char *kind, *name;
    int line;
    double sites;
    Box bounds; // of the cells to visit
} Part;

typedef struct {
    double sites, bytes;
    Part largest, remote;
} Budget;

// Counts at least the cells that must be visited along a needle or a film.
static double estimate_sites(const Scene *scene, Measure measure, Box bounds) {
    const double spacing = scene->spacing;
    double in_bounds = 1, longest = 0;
    for (int axis = 0; axis < scene->dimensions; axis++) {
        const double cells = ceil(vec3_get(vec3_sub(bounds.high, bounds.low), axis) / spacing);
        in_bounds *= fmax(cells, 1);
        longest = fmax(longest, cells);
    }
    const double filled = fmax(measure.volume, measure.area * spacing / 6);
    return fmin(in_bounds, fmax(filled / pow(spacing, scene->dimensions), longest));
}

static Part body_part(const Scene *scene, const SceneBody *body, const Solid *solid) {
    Box bounds = solid_bounds(solid);
    if (!has_own_lattice(&scene->materials[body->material]))
        bounds = period_clip(scene, bounds);
    return (Part){"body", body->name, body->line,
                  estimate_sites(scene, solid->kind->measure(solid), bounds), bounds};
}

static Part wall_part(const Scene *scene, const Wall *wall, double support) {
    Measure measure = wall->outer.kind->measure(&wall->outer);
    // All of a solid wall is visited if `where` may open it up.
    if (wall->source->hollow || wall->outer.shape.where.length == 0)
        measure.volume = fmin(measure.volume, measure.area * (support + scene->spacing));
    const Box bounds = period_clip(scene, wall->bounds);
    return (Part){"wall", wall->source->name, wall->source->line,
                  estimate_sites(scene, measure, bounds), bounds};
}

static bool is_remote(const Scene *scene, Box box) {
    return fmax(vec3_length(box.low), vec3_length(box.high)) > farthest * scene->spacing;
}

static void add_part(Budget *budget, const Scene *scene, Part part, size_t site_size) {
    budget->sites += part.sites;
    budget->bytes += part.sites * (double)site_size;
    if (part.sites > budget->largest.sites)
        budget->largest = part;
    if (is_remote(scene, part.bounds))
        budget->remote = part;
}

static double physical_bytes(void) {
    const long pages = sysconf(_SC_PHYS_PAGES), page_size = sysconf(_SC_PAGESIZE);
    return pages > 0 && page_size > 0 ? (double)pages * (double)page_size : HUGE_VAL;
}

Status budget_check(const Scene *scene, const Solid *bodies, const Wall *walls, double support,
                    Report *report) {
    Budget budget = {0};
    for (int i = 0; i < scene->body_count; i++) {
        Part part = body_part(scene, &scene->bodies[i], &bodies[i]);
        add_part(&budget, scene, part, sizeof(Vec3));
        // A solid is sampled where it is drawn, however near it is then placed.
        if (is_remote(scene, bodies[i].kind->bounds(&bodies[i])) &&
            has_own_lattice(&scene->materials[scene->bodies[i].material]))
            budget.remote = part;
    }
    for (int i = 0; i < scene->wall_count; i++)
        add_part(&budget, scene, wall_part(scene, &walls[i], support), sizeof(WallSite));

    const double available = physical_bytes();
    if (budget.sites > most_sites || budget.bytes > available)
        return fail(
            report, STATUS_RESOURCE,
            "%s:%d: spacing %g gives about %.3g particles, %.3g of them in [%s %s]. Their "
            "sites alone need %.3g bytes; this machine has %.3g bytes, and a run holds at "
            "most %.3g particles. Use a larger spacing, and check that lengths are in metres",
            scene->path, budget.largest.line, scene->spacing, budget.sites, budget.largest.sites,
            budget.largest.kind, budget.largest.name, budget.bytes, available, most_sites);
    if (budget.remote.name)
        return fail(report, STATUS_INPUT,
                    "%s:%d: [%s %s] is too far from the origin for spacing %g; keep it within %g m",
                    scene->path, budget.remote.line, budget.remote.kind, budget.remote.name,
                    scene->spacing, farthest * scene->spacing);
    return STATUS_OK;
}

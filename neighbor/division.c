// Recursive coordinate bisection (Berger and Bokhari 1987), with a level's cuts found together.
#include "neighbor/division.h"

#include "base/memory.h"

#include <string.h>

// A zone keeps its axis until another spreads this much more, since a change moves many particles.
#define AXIS_LOYALTY 1.25

enum { BINS = 128, ROUNDS = 3 };
enum { MOMENT_WEIGHT, MOMENT_FIRST, MOMENT_SECOND = MOMENT_FIRST + 3, MOMENTS = MOMENT_SECOND + 3 };

void division_fit_boxes(Division *division, const Ranks *ranks) {
    Zone *zones = division->zones;
    zones[0].box = (Box){vec3(-INFINITY, -INFINITY, -INFINITY), vec3(INFINITY, INFINITY, INFINITY)};
    zones[0].ranks = division->ranks;
    for (int z = 0; z < zones_for(division->ranks); z++) {
        const Zone *zone = &zones[z];
        if (zone->ranks == 1) {
            division->own = zone->first_rank == ranks_own(ranks) ? zone->box : division->own;
            continue;
        }
        Zone *lower = &zones[z + 1];
        lower->first_rank = zone->first_rank;
        lower->ranks = zone->ranks / 2;
        Zone *upper = &zones[zone_upper_half(zones, z)];
        upper->first_rank = zone->first_rank + lower->ranks;
        upper->ranks = zone->ranks - lower->ranks;
        const double cut = fmin(fmax(zone->cut, vec3_get(zone->box.low, zone->axis)),
                                vec3_get(zone->box.high, zone->axis));
        lower->box = (Box){zone->box.low, vec3_with(zone->box.high, zone->axis, cut)};
        upper->box = (Box){vec3_with(zone->box.low, zone->axis, cut), zone->box.high};
    }
}

Status division_open(Division *division, const Space *space, const Ranks *ranks, Report *report) {
    *division = (Division){.space = *space, .ranks = ranks_count(ranks)};
    TRY(NEW(division->zones, (size_t)zones_for(division->ranks), report));
    FOR_EACH (zone, division->zones, zones_for(division->ranks))
        zone->cut = -1e300;
    division_fit_boxes(division, ranks);
    return STATUS_OK;
}

void division_free(Division *division) {
    free(division->zones);
    *division = (Division){0};
}

// The search for one zone's cut.
typedef struct {
    int zone;
    double low, high;      // between which it lies
    double wanted, inside; // the weight that belongs below it, above `low`; and that up to `high`
} Search;

typedef struct {
    Zone *zones;
    Ranks *ranks;
    Weight *weights;
    size_t count;
    int axes;
    Search *searches, *next; // of this level, and of the one below
    int search_count;
    int *search_of; // for each zone of this level
    double *sums;   // BINS for each search
} Level;

static bool is_searched(const Level *level, const Weight *weight) {
    return level->zones[weight->zone].ranks > 1;
}

static double *clear_sums(Level *level, size_t each) {
    return memset(level->sums, 0, (size_t)level->search_count * each * sizeof(double));
}

// Cuts go across the direction in which the work spreads most, which keeps the borders short.
static Status choose_axes(Level *level, Vec3 origin, Report *report) {
    double *sums = clear_sums(level, MOMENTS);
    FOR_EACH (weight, level->weights, level->count) {
        if (!is_searched(level, weight))
            continue;
        double *own = sums + (size_t)level->search_of[weight->zone] * MOMENTS;
        own[MOMENT_WEIGHT] += weight->weight;
        for (int a = 0; a < level->axes; a++) {
            const double x = vec3_get(weight->at, a) - vec3_get(origin, a);
            own[MOMENT_FIRST + a] += weight->weight * x;
            own[MOMENT_SECOND + a] += weight->weight * x * x;
        }
    }
    TRY(ranks_sum(level->ranks, sums, (size_t)level->search_count * MOMENTS, report));
    for (Search *search = level->searches; search < level->searches + level->search_count;
         search++, sums += MOMENTS) {
        Zone *zone = &level->zones[search->zone];
        const double total = sums[MOMENT_WEIGHT], per_total = total > 0 ? 1 / total : 0;
        const int former = zone->axis;
        double widest = -1;
        for (int a = 0; a < level->axes; a++) {
            const double mean = sums[MOMENT_FIRST + a] * per_total;
            const double spread = sqrt(fmax(sums[MOMENT_SECOND + a] * per_total - mean * mean, 0));
            const double merit = spread * (a == former ? AXIS_LOYALTY : 1);
            if (merit <= widest)
                continue;
            // By Cantelli's inequality, a third of the weight lies no further out than this.
            const double half = 2 * spread + 1e-9 * fabs(mean + vec3_get(origin, a)) + 1e-30;
            widest = merit;
            zone->axis = a;
            search->low = vec3_get(origin, a) + mean - half;
            search->high = vec3_get(origin, a) + mean + half;
        }
        search->wanted = total * zone[1].ranks / zone->ranks;
    }
    return STATUS_OK;
}

// Narrows each search to one of its bins. What lies below the first round's counts in its first.
static Status narrow(Level *level, bool is_first, Report *report) {
    double *sums = clear_sums(level, BINS);
    FOR_EACH (weight, level->weights, level->count) {
        if (!is_searched(level, weight))
            continue;
        const int s = level->search_of[weight->zone];
        const Search *search = &level->searches[s];
        const double x = vec3_get(weight->at, level->zones[weight->zone].axis);
        const double bin = (x - search->low) * (BINS / (search->high - search->low));
        if (bin < BINS && (is_first || bin >= 0))
            sums[(size_t)s * BINS + (bin > 0 ? (size_t)bin : 0)] += weight->weight;
    }
    TRY(ranks_sum(level->ranks, sums, (size_t)level->search_count * BINS, report));
    for (Search *search = level->searches; search < level->searches + level->search_count;
         search++, sums += BINS) {
        const double width = (search->high - search->low) / BINS;
        int bin = 0;
        for (; bin < BINS - 1 && sums[bin] < search->wanted; bin++)
            search->wanted -= sums[bin];
        search->low += bin * width;
        search->high = search->low + width;
        search->inside = sums[bin];
    }
    return STATUS_OK;
}

static void add_search(Level *level, int zone, int *count) {
    if (level->zones[zone].ranks == 1)
        return;
    level->search_of[zone] = *count;
    level->next[(*count)++] = (Search){.zone = zone};
}

// A last bin may hold a whole layer of a lattice, which goes to the side that has more room for it.
static void descend(Level *level) {
    int count = 0;
    FOR_EACH (search, level->searches, level->search_count) {
        level->zones[search->zone].cut =
            2 * search->wanted > search->inside ? search->high : search->low;
        add_search(level, search->zone + 1, &count);
        add_search(level, zone_upper_half(level->zones, search->zone), &count);
    }
    FOR_EACH (weight, level->weights, level->count)
        if (is_searched(level, weight))
            weight->zone = zone_half_with(level->zones, weight->zone, weight->at);
    memcpy(level->searches, level->next, (size_t)count * sizeof(Search));
    level->search_count = count;
}

static Status bisect(Level *level, const Space *space, Report *report) {
    const size_t ranks = (size_t)ranks_count(level->ranks);
    TRY(NEW(level->searches, 2 * ranks, report));
    TRY(NEW(level->search_of, 2 * ranks, report));
    TRY(NEW(level->sums, ranks * BINS, report));
    level->next = level->searches + ranks;
    level->search_count = ranks > 1;
    FOR_EACH (weight, level->weights, level->count)
        *weight = (Weight){space_wrap(space, weight->at), weight->weight, 0};
    Vec3 origin = level->count > 0 ? level->weights[0].at : vec3(0, 0, 0);
    TRY(ranks_best(level->ranks, level->count > 0, &origin, sizeof origin, report));
    while (level->search_count > 0) {
        TRY(choose_axes(level, origin, report));
        for (int round = 0; round < ROUNDS; round++)
            TRY(narrow(level, round == 0, report));
        descend(level);
    }
    return STATUS_OK;
}

Status division_balance(Division *division, Ranks *ranks, Weight *weights, size_t count, int axes,
                        Report *report) {
    Level level = {division->zones, ranks, weights, count, axes, .searches = NULL};
    const Status status = bisect(&level, &division->space, report);
    free(level.searches);
    free(level.search_of);
    free(level.sums);
    division_fit_boxes(division, ranks);
    return status;
}

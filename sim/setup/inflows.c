// What the inlets and outlets are likely to bring: how fast, how high and how much.
#include "base/memory.h"
#include "sim/setup/fluids.h"
#include "sim/setup/pores.h"

enum { MOST_CELLS = 64, TIMES = 2048 }; // at which a velocity is sampled

// What an opening prescribes at one time.
typedef struct {
    double flow, speed; // inward; the second is the greatest, or what its head can give
    double level, area; // that is wet
    double pressure;    // at its centre
} Moment;

static const SceneOpening *source_of(const Scene *scene, const Opening *opening) {
    return scene->bodies[opening->part].opening;
}

static double area_under(const Setup *setup, const Opening *opening, double level) {
    return opening_wet_area(opening, setup->opening_cells, level);
}

// NaN for the flow if a formula gives none.
static void sample_velocity(Moment *moment, const Setup *setup, const Opening *opening,
                            double time) {
    const uint32_t count = opening->columns * opening->rows,
                   samples = count < MOST_CELLS ? count : MOST_CELLS;
    const int up = setup->model.space.dimensions - 1;
    double flow = 0, area = 0;
    for (uint32_t k = 0; k < samples; k++) {
        const uint32_t index =
            samples == count ? k : (uint32_t)(fmod(0.5 + 0.6180339887 * k, 1) * count);
        const OpeningCell *cell = &setup->opening_cells[opening->first_cell + index];
        if (cell->area == 0 || (opening->row_rise > 0 && vec3_get(cell->site, up) > moment->level))
            continue;
        Vec3 velocity = {0, 0, 0};
        for (int a = 0; a <= up; a++)
            velocity =
                vec3_with(velocity, a, formula_evaluate(&opening->velocity[a], cell->site, time));
        moment->speed = fmax(moment->speed, vec3_length(velocity));
        const double own = cell->area * rest_volume_at(&setup->model, cell->site);
        flow += own * vec3_dot(velocity, opening->plane.normal), area += own;
    }
    moment->flow = area > 0 ? flow * moment->area / area : 0;
}

static Moment moment_of(const Setup *setup, const Scene *scene, const Opening *opening,
                        double time) {
    const SceneOpening *source = source_of(scene, opening);
    const double density = setup->parts[opening->part].density,
                 full = opening->rows * opening->row_rise;
    const bool has_level = signal_is_given(&source->level);
    Moment moment = {.level = has_level ? signal_at(&source->level, time) : opening->bottom + full};
    if (opening->kind == OPENING_FLOW)
        moment.flow = opening->share * signal_at(&source->flow, time);
    if (opening->kind == OPENING_FLOW && !has_level)
        moment.level =
            opening->bottom + opening_critical_depth(opening, setup->opening_cells, moment.flow);
    moment.area = area_under(setup, opening, moment.level);
    if (opening->kind == OPENING_VELOCITY)
        sample_velocity(&moment, setup, opening, time);
    if (opening->kind == OPENING_FLOW)
        moment.speed = moment.area > 0 ? fabs(moment.flow) / moment.area : 0;
    if (opening->kind == OPENING_PRESSURE) {
        moment.pressure = signal_at(&source->pressure, time);
        moment.speed = sqrt(2 * fabs(moment.pressure) / density);
    }
    return moment;
}

// The speeds must not depend on the run's length. So they are followed, at ever longer intervals,
// until what enters, or a long wave, has crossed the scene twice.
static void follow_start(Inflow *inflow, const Setup *setup, const Scene *scene,
                         const Opening *opening) {
    const double first = 1e-6, last = 1e6, growth = pow(last / first, 1.0 / TIMES);
    double travel = 0, time = first;
    for (int k = 0; k < TIMES && travel < 2 * opening->length; k++, time *= growth) {
        const Moment moment = moment_of(setup, scene, opening, time);
        const double depth =
            opening->kind == OPENING_LEVEL ? fmax(moment.level - opening->bottom, 0) : 0;
        inflow->speed = fmax(inflow->speed, moment.speed);
        inflow->top = fmax(inflow->top, moment.level);
        inflow->low_pressure = fmin(inflow->low_pressure, moment.pressure);
        inflow->high_pressure = fmax(inflow->high_pressure, moment.pressure);
        travel += time * (growth - 1) * (moment.speed + sqrt(opening->gravity * depth));
    }
}

static Status follow_run(Inflow *inflow, const Setup *setup, const Scene *scene,
                         const Opening *opening, Report *report) {
    for (int k = 0; k <= TIMES; k++) {
        const double time = scene->end_time * k / TIMES;
        const Moment moment = moment_of(setup, scene, opening, time);
        if (!isfinite(moment.flow + moment.level + moment.pressure))
            return fail(report, STATUS_INPUT,
                        "%s:%d: a formula of %s gives no finite number at t = %g", scene->path,
                        source_of(scene, opening)->line,
                        scene_part_title(scene, (int)opening->part).text, time);
        inflow->volume += moment.flow * scene->end_time / TIMES * (k % TIMES ? 1 : 0.5);
        inflow->highest_level = fmax(inflow->highest_level, moment.level);
        inflow->is_starved |= moment.flow != 0 && moment.area == 0;
        inflow->peak_flow = fmax(inflow->peak_flow, moment.flow);
    }
    return STATUS_OK;
}

// Hagen and Poiseuille's loss along the scene, for a pipe and for a slot.
static double viscous_loss(const Setup *setup, const Opening *opening, double speed) {
    const Plane *plane = &opening->plane;
    const Mirrors *mirrors = &setup->model.space.mirrors;
    const bool is_half =
        !plane->is_round &&
        mirrors_near_box(mirrors, plane_bounds(plane, 0, 0, setup->model.space.dimensions),
                         opening->spacing);
    const bool is_round = plane->is_round || (is_half && (setup->model.features & WITH_RINGS));
    const double width = (is_half ? 4 : 2) * (setup->model.space.dimensions == 3
                                                  ? fmin(plane->half_width, plane->half_height)
                                                  : plane->half_height);
    const double wall_rate = (is_round ? 8 : 6) * speed / width;
    return is_inlet(opening->kind) && (setup->model.features & WITH_NO_SLIP)
               ? (is_round ? 4 : 2) * flow_stress(&setup->parts[opening->part], wall_rate) *
                     opening->length / width
               : 0;
}

// With an outlet, the scene fills as a channel would that is as wide as its widest opening. The
// layout of the sums follows from this, so it must not change when a run is extended.
static double volume_to_come(const Setup *setup, const Scene *scene) {
    double channel = 0, entering = 0, rise = 0;
    for (uint32_t k = 0; k < setup->model.opening_count; k++) {
        const Opening *opening = &setup->openings[k];
        if (!is_free_outflow(opening->kind))
            channel =
                fmax(channel, area_under(setup, opening, setup->inflows[k].top) * opening->length);
        rise = fmax(rise, opening->length * (area_under(setup, opening, setup->inflows[k].top) -
                                             moment_of(setup, scene, opening, 0).area));
        for (int n = 0; n < MOST_CELLS; n++)
            entering +=
                moment_of(setup, scene, opening, scene->planned_end * (n + 0.5) / MOST_CELLS).flow *
                scene->planned_end / MOST_CELLS;
        entering +=
            opening->kind == OPENING_LEVEL || opening->kind == OPENING_PRESSURE ? INFINITY : 0;
    }
    const double present = (double)setup->in_all[SET_FLUID] * setup_inflow_particle(setup, 0);
    // Around fluid that is there, a level alone adds what stands above its first value.
    if (scene->inlet_count == 0 && present > 0)
        channel = fmin(channel, present + rise);
    return fmax(scene->outlet_count > 0 ? fmin(entering, channel - present) : entering, 0);
}

Status setup_inflows(Setup *setup, const Scene *scene, Report *report) {
    TRY(NEW(setup->inflows, setup->model.opening_count, report));
    for (uint32_t k = 0; k < setup->model.opening_count; k++) {
        Opening *opening = &setup->openings[k];
        const SceneOpening *source = source_of(scene, opening);
        TRY(setup_signal(setup, &source->flow, &opening->flow, report));
        TRY(setup_signal(setup, &source->level, &opening->level, report));
        TRY(setup_signal(setup, &source->pressure, &opening->pressure, report));
        Inflow *inflow = &setup->inflows[k];
        *inflow = (Inflow){.top = -INFINITY,
                           .highest_level = -INFINITY,
                           .low_pressure = INFINITY,
                           .high_pressure = -INFINITY};
        TRY(follow_run(inflow, setup, scene, opening, report));
        follow_start(inflow, setup, scene, opening);
        inflow->loss = viscous_loss(setup, opening, inflow->speed) +
                       seepage_loss(setup, scene, opening, inflow->speed);
        opening->peak_pressure = fmax(inflow->high_pressure, -inflow->low_pressure);
    }
    setup->model.fluid_to_come =
        setup->model.opening_count > 0
            ? round(volume_to_come(setup, scene) / setup_inflow_particle(setup, 0))
            : 0;
    return STATUS_OK;
}

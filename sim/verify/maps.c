// The two stages of the maps, which change no particle.
#include "base/memory.h"
#include "kernels/backend/reference.h"
#include "sim/verify/checks.h"

#include <fenv.h>

Status map_arrays_take(MapArrays *maps, Engine *engine, Report *report) {
    Device *device = engine->state.device;
    const MapArrays *from = &engine->state.maps;
    const size_t cells = from->cells;
    *maps = (MapArrays){.grids = engine->model.maps, .count = from->count, .cells = from->cells};
    TRY(NEW(maps->sums, 2 * cells, report));
    TRY(NEW(maps->peaks, cells, report));
    TRY(device->ops->download(device, maps->sums, from->sums, 2 * cells * sizeof(MapSum), report));
    return device->ops->download(device, maps->peaks, from->peaks, cells * sizeof(MapPeaks),
                                 report);
}

void map_arrays_free(MapArrays *maps) {
    free(maps->sums);
    free(maps->peaks);
    *maps = (MapArrays){0};
}

// In particles, and in particles times m/s. A tenth of the speed of sound stands for the flow's.
static void compare_sums(Finding *finding, MapSum found, MapSum expected, double sound_speed) {
    const double particles = (double)expected.volume / MAP_VOLUME_UNIT;
    finding_compare(finding, NO_PARTICLE, "a cell's volume", (double)found.volume / MAP_VOLUME_UNIT,
                    particles, particles + 1);
    for (int a = 0; a < 2; a++)
        finding_compare(finding, NO_PARTICLE, "a cell's flux",
                        (double)found.flux[a] / MAP_FLUX_UNIT,
                        (double)expected.flux[a] / MAP_FLUX_UNIT,
                        (particles + 1) * fmax(0.1 * sound_speed, 0.01));
}

static void compare_peaks(Finding *finding, MapPeaks found, MapPeaks expected, double wet_depth,
                          double sound_speed) {
    if ((found.depth == 0) != (expected.depth == 0) &&
        found.depth + expected.depth < (1 + finding->tolerance) * wet_depth) {
        finding->undecided++;
        return;
    }
    finding_compare(finding, NO_PARTICLE, "a cell's depth", found.depth, expected.depth,
                    expected.depth + wet_depth);
    finding_compare(finding, NO_PARTICLE, "a cell's speed", found.speed, expected.speed,
                    0.1 * sound_speed);
    finding_compare(finding, NO_PARTICLE, "a cell's arrival time", found.arrival, expected.arrival,
                    expected.arrival);
}

void check_maps(const Evidence *evidence, const MapArrays *before, const MapArrays *after,
                Finding *finding) {
    const double sound_speed = evidence->before->model->sound_speed;
    State state = evidence->before->state;
    state.maps = *before;
    ReferenceResult result = {0};
    reference_run(&state, (StageRun){evidence->stage, evidence->rows, .mode = RUN_FUSED},
                  FE_TONEAREST, &result);
    finding->tolerance = SINGLE_TOLERANCE; // Maps are single in either precision.
    finding->rows = evidence->rows.count;
    for (size_t k = 0; k < 2 * (size_t)before->cells; k++)
        compare_sums(finding, after->sums[k], before->sums[k], sound_speed);
    FOR_EACH (grid, before->grids, before->count)
        for (size_t k = grid->first; k < grid->first + (size_t)grid->columns * grid->rows; k++)
            compare_peaks(finding, after->peaks[k], before->peaks[k], grid->wet_depth, sound_speed);
}

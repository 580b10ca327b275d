// The top of the water that is joined to the ground, without spray.
//
// Whether water higher up the vertical is joined is told from a coarse sheet of points through it,
// along each horizontal axis, which reaches as far to either side as the material is tall.
#include "sim/probes/vertical.h"

enum { MOST_ROWS = 40, MOST_POINTS = MOST_ROWS * (2 * MOST_ROWS + 1) };

#define FINEST_STEP 1.5 // spacings
#define WET_SHARE 0.4   // a little under a half, since the points are coarse
#define GROUND_FILL 0.1 // of walls and solids, from which a point is on the ground

typedef struct {
    Vertical line;
    double step;
    uint32_t rows, columns;
} Sheet;

static Sheet sheet_of(const Measured *measured) {
    const Vertical line = vertical_of(measured, 0);
    const double height = line.count * line.step;
    const double step = fmax(FINEST_STEP * measured->scene->spacing, height / MOST_ROWS);
    const uint32_t rows = (uint32_t)fmin(ceil(height / step), MOST_ROWS);
    return (Sheet){line, step, rows, 2 * rows + 1};
}

static uint32_t aim_surface(const Measured *measured, Vec3 *points) {
    const Sheet sheet = sheet_of(measured);
    const int up = measured->scene->dimensions - 1;
    const Vec3 at = measured->probe->at;
    uint32_t count = vertical_aim(measured, sheet.line, points);
    for (int a = 0; a < up; a++)
        for (uint32_t row = 0; row < sheet.rows; row++)
            for (uint32_t column = 0; column < sheet.columns; column++, count++) {
                const Vec3 aside =
                    vec3_with(at, a, vec3_get(at, a) + ((double)column - sheet.rows) * sheet.step);
                if (points)
                    points[count] = pose_apply(
                        &measured->pose, vec3_with(aside, up, sheet.line.first + row * sheet.step));
            }
    return count;
}

static bool is_on_ground(const Sample *sample) {
    return filled_share(sample, SAMPLE_FLUID) > WET_SHARE &&
           1 - room_for(sample, SAMPLE_FLUID) > GROUND_FILL;
}

// Marks the rows whose middle point is joined to a wet point on the ground.
static void mark_joined(const Sheet *sheet, const Sample *samples, bool *rows) {
    bool is_joined[MOST_POINTS] = {false};
    uint16_t waiting[MOST_POINTS];
    uint32_t count = 0;
    for (uint32_t n = 0; n < sheet->rows * sheet->columns; n++)
        if ((is_joined[n] = is_on_ground(&samples[n])))
            waiting[count++] = (uint16_t)n;
    while (count > 0) {
        const uint32_t node = waiting[--count], row = node / sheet->columns,
                       column = node % sheet->columns;
        rows[row] |= column == sheet->rows;
        for (uint32_t k = 0; k < 9; k++) {
            const uint32_t r = row + k / 3 - 1, c = column + k % 3 - 1, n = r * sheet->columns + c;
            if (r >= sheet->rows || c >= sheet->columns || is_joined[n] ||
                filled_share(&samples[n], SAMPLE_FLUID) <= WET_SHARE)
                continue;
            is_joined[n] = true;
            waiting[count++] = (uint16_t)n;
        }
    }
}

// In a scene without walls, the lowest water stands for the ground.
static void read_surface(const Measured *measured, double *values) {
    const Sheet sheet = sheet_of(measured);
    bool rows[MOST_ROWS] = {false};
    for (int a = 0; a < measured->scene->dimensions - 1; a++)
        mark_joined(&sheet,
                    measured->samples + sheet.line.count + (size_t)a * sheet.rows * sheet.columns,
                    rows);
    values[0] = NAN;
    bool is_joined = measured->scene->wall_count == 0;
    for (uint32_t k = 1; k < sheet.line.count; k++) {
        const Sample *below = &measured->samples[k - 1];
        const uint32_t row =
            (uint32_t)fmin(round((k - 1) * sheet.line.step / sheet.step), sheet.rows - 1);
        is_joined |= filled_share(below, SAMPLE_FLUID) >= 0.5 && (rows[row] || is_on_ground(below));
        const double top = vertical_top(measured, sheet.line, SAMPLE_FLUID, k);
        values[0] = is_joined && !isnan(top) ? top : values[0];
        is_joined &= isnan(top);
    }
}

const ProbeMethod surface_probe = {"surface",           "m", "m", ONE_COLUMN, .aim = aim_surface,
                                   .read = read_surface};

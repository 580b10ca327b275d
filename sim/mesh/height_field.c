#include "sim/mesh/height_field.h"

#include "base/memory.h"
#include "sim/mesh/tree.h"

#include <string.h>

// fmin and fmax are calls, which would take much of a search's time.
static double least(double a, double b) {
    return a < b ? a : b;
}

static double most(double a, double b) {
    return a > b ? a : b;
}

// Along an axis that has so many cells.
static size_t blocks_over(size_t cells, int level) {
    return ((cells - 2) >> level) + 1;
}

// Anticlockwise from the south-west.
static void corner_cells(const Raster *heights, size_t i, size_t j, size_t cells[4]) {
    cells[0] = j * heights->columns + i;
    cells[1] = cells[0] + 1;
    cells[2] = cells[1] + heights->columns;
    cells[3] = cells[0] + heights->columns;
}

static HeightBlock square_at(const HeightField *field, size_t i, size_t j) {
    const Raster *heights = &field->heights;
    size_t cells[4];
    corner_cells(heights, i, j, cells);
    const float a = heights->values[cells[0]], b = heights->values[cells[1]],
                c = heights->values[cells[2]], d = heights->values[cells[3]];
    const int held = field->ground[cells[0]] + field->ground[cells[1]] + field->ground[cells[2]] +
                     field->ground[cells[3]];
    if (held == 0)
        return (HeightBlock){.low = INFINITY, .high = -INFINITY, .has_gap = true};
    const float height = (float)(0.25 * ((double)a + b + c + d));
    return (HeightBlock){
        height,
        (float)(((double)b - a + c - d) / (2 * heights->dx)),
        (float)(((double)d - a + c - b) / (2 * heights->dy)),
        (float)(0.25 * fabs((double)a - b + c - d) + fabs(0.25 * ((double)a + b + c + d) - height)),
        (float)least(least(a, b), least(c, d)),
        (float)most(most(a, b), most(c, d)),
        true,
        held < 4};
}

// Beyond the last, a block that has nothing.
static HeightBlock block_at(const HeightField *field, int level, size_t i, size_t j) {
    const size_t columns = blocks_over(field->heights.columns, level);
    if (i >= columns || j >= blocks_over(field->heights.rows, level))
        return (HeightBlock){.low = INFINITY, .high = -INFINITY};
    return level ? field->levels[level][j * columns + i] : square_at(field, i, j);
}

static HeightBlock join_blocks(const HeightField *field, int level, size_t i, size_t j) {
    const double half_x = ldexp(field->heights.dx, level - 2),
                 half_y = ldexp(field->heights.dy, level - 2);
    HeightBlock parts[4], whole = {.low = INFINITY, .high = -INFINITY};
    double height = 0, slope_x = 0, slope_y = 0, count = 0;
    for (size_t k = 0; k < 4; k++) {
        const HeightBlock part = parts[k] =
            block_at(field, level - 1, 2 * i + k % 2, 2 * j + k / 2);
        whole.has_gap |= part.has_gap;
        if (!part.has_ground)
            continue;
        height += part.height - part.slope_x * (k % 2 ? half_x : -half_x) -
                  part.slope_y * (k / 2 ? half_y : -half_y);
        slope_x += part.slope_x, slope_y += part.slope_y, count++;
        whole.low = (float)least(whole.low, part.low);
        whole.high = (float)most(whole.high, part.high);
    }
    if (count == 0)
        return whole;
    whole.has_ground = true;
    whole.height = (float)(height / count);
    whole.slope_x = (float)(slope_x / count);
    whole.slope_y = (float)(slope_y / count);
    for (size_t k = 0; k < 4; k++) {
        const double expected = whole.height + whole.slope_x * (k % 2 ? half_x : -half_x) +
                                whole.slope_y * (k / 2 ? half_y : -half_y);
        const double deviation = parts[k].deviation + fabs(parts[k].height - expected) +
                                 half_x * fabsf(parts[k].slope_x - whole.slope_x) +
                                 half_y * fabsf(parts[k].slope_y - whole.slope_y);
        if (parts[k].has_ground)
            whole.deviation = (float)most(whole.deviation, deviation);
    }
    return whole;
}

// One cell on from `first`, by the gentler of the last two slopes, so that a cliff at the edge
// raises no spike. `known` tells which cells count, and `room` how many lie that way.
static double extrapolate(const float *first, const bool *known, ptrdiff_t stride, size_t room) {
    if (room < 2 || !known[stride])
        return *first;
    const double near = *first - first[stride];
    const double far = room > 2 && known[2 * stride] ? first[stride] - first[2 * stride] : near;
    return *first + (near * far <= 0 ? 0 : fabs(near) < fabs(far) ? near : far);
}

// Gives a height to each cell that lies next to a known one along the axis.
static void extend(Raster *heights, const bool *known, int axis) {
    const size_t count = axis ? heights->rows : heights->columns;
    const ptrdiff_t stride = axis ? (ptrdiff_t)heights->columns : 1;
    for (size_t j = 0; j < heights->rows; j++)
        for (size_t i = 0; i < heights->columns; i++) {
            const size_t k = axis ? j : i;
            const bool *is_known = &known[j * heights->columns + i];
            float *own = raster_cell(heights, i, j);
            if (*is_known)
                continue;
            const double before = k > 0 && is_known[-stride]
                                      ? extrapolate(own - stride, is_known - stride, -stride, k)
                                      : NAN;
            const double after =
                k + 1 < count && is_known[stride]
                    ? extrapolate(own + stride, is_known + stride, stride, count - 1 - k)
                    : NAN;
            *own = (float)(isnan(before) ? after : isnan(after) ? before : (before + after) / 2);
        }
}

static Status add_rim(HeightField *field, const Raster *raster, Report *report) {
    Raster *heights = &field->heights;
    *heights = (Raster){raster->columns + 2,        raster->rows + 2, raster->west - raster->dx,
                        raster->south - raster->dy, raster->dx,       .dy = raster->dy};
    const size_t cells = heights->columns * heights->rows;
    TRY(NEW(heights->values, cells, report));
    TRY(NEW(field->ground, cells, report));
    for (size_t j = 0; j < raster->rows; j++)
        for (size_t i = 0; i < raster->columns; i++) {
            const float height = *raster_cell(heights, i + 1, j + 1) = *raster_cell(raster, i, j);
            field->ground[(j + 1) * heights->columns + i + 1] = !isnan(height);
        }
    extend(heights, field->ground, 0);
    bool *known = NULL;
    TRY(NEW(known, cells, report));
    for (size_t k = 0; k < cells; k++)
        known[k] = !isnan(heights->values[k]);
    extend(heights, known, 1);
    free(known);
    return STATUS_OK;
}

static void measure(HeightField *field) {
    const Raster *heights = &field->heights;
    const double cell = heights->dx * heights->dy;
    size_t low[2] = {SIZE_MAX, SIZE_MAX}, high[2] = {0, 0};
    for (size_t j = 1; j + 1 < heights->rows; j++)
        for (size_t i = 1; i + 1 < heights->columns; i++) {
            if (!field->ground[j * heights->columns + i])
                continue;
            const float *own = raster_cell(heights, i, j);
            const double x = (own[1] - own[-1]) / (2 * heights->dx);
            const double y =
                (own[heights->columns] - *(own - heights->columns)) / (2 * heights->dy);
            field->cover += cell;
            field->area += cell * sqrt(1 + x * x + y * y);
            field->mean_height += cell * *own;
            low[0] = i < low[0] ? i : low[0], high[0] = i > high[0] ? i : high[0];
            low[1] = j < low[1] ? j : low[1], high[1] = j;
        }
    field->mean_height /= field->cover;
    const HeightBlock all = block_at(field, field->top_level, 0, 0);
    field->bounds = (Box){vec3(heights->west + (double)low[0] * heights->dx,
                               heights->south + (double)low[1] * heights->dy, all.low),
                          vec3(heights->west + (double)(high[0] + 1) * heights->dx,
                               heights->south + (double)(high[1] + 1) * heights->dy, all.high)};
}

Status height_field_build(HeightField *field, const Raster *raster, Report *report) {
    *field = (HeightField){0};
    TRY(add_rim(field, raster, report));
    for (size_t count = 2; count > 1;) {
        const int level = ++field->top_level;
        const size_t columns = blocks_over(field->heights.columns, level);
        count = columns * blocks_over(field->heights.rows, level);
        TRY(NEW(field->levels[level], count, report));
#pragma omp parallel for schedule(static) if (count > 10000)
        for (size_t k = 0; k < count; k++)
            field->levels[level][k] = join_blocks(field, level, k % columns, k / columns);
    }
    measure(field);
    return STATUS_OK;
}

void height_field_free(HeightField *field) {
    raster_free(&field->heights);
    free(field->ground);
    FOR_EACH (level, field->levels, MOST_HEIGHT_LEVELS)
        free(*level);
    *field = (HeightField){0};
}

// Places count from the centre of the first cell, so that map coordinates lose no digits.
static Vec3 from_first_cell(const Raster *heights, Vec3 point) {
    return vec3(point.x - heights->west - heights->dx / 2,
                point.y - heights->south - heights->dy / 2, point.z);
}

double height_field_at(const HeightField *field, double x, double y) {
    const Raster *heights = &field->heights;
    const Vec3 at = from_first_cell(heights, vec3(x, y, 0));
    const double i = at.x / heights->dx, j = at.y / heights->dy;
    if (!(i >= 0 && j >= 0 && i < (double)heights->columns - 1 && j < (double)heights->rows - 1))
        return NAN;
    size_t cells[4];
    corner_cells(heights, (size_t)i, (size_t)j, cells);
    if (!(field->ground[cells[0]] | field->ground[cells[1]] | field->ground[cells[2]] |
          field->ground[cells[3]]))
        return NAN;
    const double a = heights->values[cells[0]], b = heights->values[cells[1]],
                 c = heights->values[cells[2]], d = heights->values[cells[3]];
    const double u = i - (double)(size_t)i - 0.5, v = j - (double)(size_t)j - 0.5;
    return (a + b + c + d) / 4 + u * (b - a + c - d) / 2 + v * (d - a + c - b) / 2 +
           (a - b + c - d) / 2 * copysign(least(fabs(u), fabs(v)), u * v);
}

typedef enum { FIND_SURFACE, FIND_GROUND, FIND_GAP } Target;

typedef struct {
    const HeightField *field;
    Target target;
    Vec3 point; // from the first cell
    double reach;
    double distance; // the least so far
    Vec3 away;       // from that place to the point, at any length
} Quest;

// No part of the block's target is nearer.
static double least_distance(const Quest *quest, int level, size_t i, size_t j) {
    const HeightBlock block = block_at(quest->field, level, i, j);
    if (!(quest->target == FIND_GAP ? block.has_gap : block.has_ground))
        return INFINITY;
    const double size = (double)((size_t)1 << level);
    const double half_x = size * quest->field->heights.dx / 2,
                 half_y = size * quest->field->heights.dy / 2;
    const double x = quest->point.x - (double)(2 * i + 1) * half_x;
    const double y = quest->point.y - (double)(2 * j + 1) * half_y, z = quest->point.z;
    const double out_x = most(fabs(x) - half_x, 0), out_y = most(fabs(y) - half_y, 0);
    if (quest->target != FIND_SURFACE)
        return sqrt(out_x * out_x + out_y * out_y);
    const double out_z = most(most(block.low - z, z - block.high), 0);
    // From the plane, and from the point's foot on that to the block.
    const double slope_x = block.slope_x, slope_y = block.slope_y;
    const double over = z - block.height - slope_x * x - slope_y * y;
    const double down = over / (1 + slope_x * slope_x + slope_y * slope_y);
    const double past_x = most(fabs(x + down * slope_x) - half_x, 0);
    const double past_y = most(fabs(y + down * slope_y) - half_y, 0);
    return most(sqrt(out_x * out_x + out_y * out_y + out_z * out_z),
                sqrt(over * down + past_x * past_x + past_y * past_y) - block.deviation);
}

static void consider(Quest *quest, Vec3 nearest) {
    const Vec3 away = vec3_sub(quest->point, nearest);
    const double distance = vec3_length(away);
    if (distance < quest->distance)
        quest->distance = distance, quest->away = away;
}

static void search_square(Quest *quest, size_t i, size_t j) {
    const Raster *heights = &quest->field->heights;
    size_t cells[4];
    corner_cells(heights, i, j, cells);
    Vec3 corners[4], middle = {0, 0, 0};
    for (size_t k = 0; k < 4; k++) {
        corners[k] = vec3((double)(i + (k == 1 || k == 2)) * heights->dx,
                          (double)(j + (k >= 2)) * heights->dy, heights->values[cells[k]]);
        middle = vec3_add_scaled(middle, 0.25, corners[k]);
    }
    for (int k = 0; k < 4; k++) {
        if (quest->target == FIND_SURFACE) {
            consider(quest,
                     triangle_nearest(&(Triangle){{corners[k], corners[(k + 1) % 4], middle}},
                                      quest->point));
        } else if (quest->field->ground[cells[k]] == (quest->target == FIND_GROUND)) {
            const Vec3 low = vec3_min(corners[k], middle), high = vec3_max(corners[k], middle);
            consider(quest,
                     vec3_with(vec3_max(low, vec3_min(quest->point, high)), 2, quest->point.z));
        }
    }
}

// Of the two by two blocks from (i, j) on, the nearest first.
static void search_blocks(Quest *quest, int level, size_t i, size_t j) {
    const Raster *heights = &quest->field->heights;
    const double size = (double)((size_t)1 << level) * most(heights->dx, heights->dy);
    double distances[4];
    for (size_t k = 0; k < 4; k++)
        distances[k] = least_distance(quest, level, i + k % 2, j + k / 2);
    for (;;) {
        size_t k = 0;
        for (size_t other = 1; other < 4; other++)
            k = distances[other] < distances[k] ? other : k;
        if (!(distances[k] < quest->distance))
            return;
        if (quest->target == FIND_SURFACE && distances[k] > most(quest->reach, size))
            quest->distance = distances[k], quest->away = vec3(0, 0, 0);
        else if (level == 0)
            search_square(quest, i + k % 2, j + k / 2);
        else
            search_blocks(quest, level - 1, 2 * (i + k % 2), 2 * (j + k / 2));
        distances[k] = INFINITY;
    }
}

// Begins with the smallest blocks of which four cover all that is within the present distance.
static void search(Quest *quest) {
    const Raster *heights = &quest->field->heights;
    const double squares = 2 * quest->distance / least(heights->dx, heights->dy);
    int level = 0;
    while (level < quest->field->top_level && (double)((size_t)1 << level) < squares)
        level++;
    const double i = (quest->point.x - quest->distance) / heights->dx;
    const double j = (quest->point.y - quest->distance) / heights->dy;
    search_blocks(quest, level, (size_t)least(most(i, 0), (double)heights->columns - 2) >> level,
                  (size_t)least(most(j, 0), (double)heights->rows - 2) >> level);
}

// On the surface itself, the way to the nearest point is all rounding.
static Vec3 normal_at(const HeightField *field, Vec3 point) {
    const double step = 1e-3 * least(field->heights.dx, field->heights.dy);
    const Vec3 normal = vec3(height_field_at(field, point.x - step, point.y) -
                                 height_field_at(field, point.x + step, point.y),
                             height_field_at(field, point.x, point.y - step) -
                                 height_field_at(field, point.x, point.y + step),
                             2 * step);
    return isnan(normal.x + normal.y) ? vec3(0, 0, 1) : vec3_scale(normal, 1 / vec3_length(normal));
}

HeightGap height_field_top(const HeightField *field, Vec3 point, double reach) {
    const double over = point.z - height_field_at(field, point.x, point.y),
                 side = over < 0 ? -1 : 1;
    Quest quest = {field,
                   FIND_SURFACE,
                   from_first_cell(&field->heights, point),
                   reach,
                   isnan(over) ? INFINITY : fabs(over),
                   vec3(0, 0, over)};
    search(&quest);
    const double length = vec3_length(quest.away);
    return (HeightGap){side * quest.distance, quest.distance > reach ? vec3(0, 0, 1)
                                              : length > 1e-6 * field->heights.dx
                                                  ? vec3_scale(quest.away, side / length)
                                                  : normal_at(field, point)};
}

HeightGap height_field_edge(const HeightField *field, Vec3 point, double reach) {
    const Raster *heights = &field->heights;
    const double i = (point.x - heights->west) / heights->dx,
                 j = (point.y - heights->south) / heights->dy;
    const bool is_inside = i >= 0 && j >= 0 && i < (double)heights->columns &&
                           j < (double)heights->rows &&
                           field->ground[(size_t)j * heights->columns + (size_t)i];
    Quest quest = {field, is_inside ? FIND_GAP : FIND_GROUND, from_first_cell(heights, point),
                   .distance = is_inside ? reach : INFINITY};
    search(&quest);
    const double side = is_inside ? -1 : 1, length = vec3_length(quest.away);
    return (HeightGap){side * quest.distance,
                       length > 0 ? vec3_scale(quest.away, side / length) : vec3(1, 0, 0)};
}

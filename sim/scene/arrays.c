#include "sim/scene/arrays.h"

#include "base/spelling.h"
#include "kernels/physics/eos/table.h"
#include "sim/input/text.h"
#include "sim/scene/heat.h"

#include <string.h>

static const ArrayInfo ARRAYS[] = {
    [ARRAY_ID] = {"id", 1, true},
    [ARRAY_BODY] = {"body", 1, true},
    [ARRAY_VELOCITY] = {"velocity", 3, false},
    [ARRAY_DENSITY] = {"density", 1, false},
    [ARRAY_PRESSURE] = {"pressure", 1, false},
    [ARRAY_STRESS] = {"stress", 6, false},
    [ARRAY_VON_MISES] = {"von_mises", 1, false},
    [ARRAY_PLASTIC_STRAIN] = {"plastic_strain", 1, false},
    [ARRAY_DAMAGE] = {"damage", 1, false},
    [ARRAY_TEMPERATURE] = {"temperature", 1, false},
    [ARRAY_FRAGMENT] = {"fragment", 1, true},
    [ARRAY_MASS] = {"mass", 1, false},
    [ARRAY_VORTICITY] = {"vorticity", 3, false},
    [ARRAY_NEIGHBORS] = {"neighbors", 1, true},
    [ARRAY_FREE_SURFACE] = {"free_surface", 1, true},
    [ARRAY_WALL_PRESSURE] = {"wall_pressure", 1, false},
    [ARRAYS_DEFAULT] = {"default", 0, false},
    [ARRAYS_ALL] = {"all", 0, false},
};

static const char *const OTHER_NAMES_OF_NEIGHBORS[] = {"neighbours", "neighbor_count",
                                                       "neighbour_count"};

const ArrayInfo *array_info(Array array) {
    return &ARRAYS[array];
}

Status array_find(const char *word, size_t length, int known, Array *array, Report *report) {
    Guess guess = guess_for(word, length);
    WordList list = {0};
    *array = ARRAY_NEIGHBORS;
    FOR_EACH (name, OTHER_NAMES_OF_NEIGHBORS, COUNT_OF(OTHER_NAMES_OF_NEIGHBORS))
        guess_try(&guess, *name);
    for (int a = 0; a < known; a++) {
        word_list_add(&list, ARRAYS[a].name);
        guess_try(&guess, ARRAYS[a].name);
        *array = guess.nearest == ARRAYS[a].name ? (Array)a : *array;
    }
    if (guess.nearest && guess.distance == 0)
        return STATUS_OK;
    return fail(report, STATUS_INPUT, "there is no array '%.*s'%s; choose from %s",
                length < 60 ? (int)length : 60, word, guess_suggestion(&guess).text, list.text);
}

Status arrays_read(const char *text, unsigned *arrays, Report *report) {
    static const char gaps[] = " \t,;()[]\"'";
    *arrays = 0;
    for (text += strspn(text, gaps); *text; text += strspn(text, gaps)) {
        const size_t length = strcspn(text, gaps);
        Array array = ARRAY_ID;
        TRY(array_find(text, length, COUNT_OF(ARRAYS), &array, report));
        *arrays |= ARRAY_BIT(array);
        text += length;
    }
    if (*arrays == 0)
        return fail(report, STATUS_INPUT, "expected names of arrays, such as default vorticity");
    return STATUS_OK;
}

static unsigned default_arrays(const Scene *scene) {
    unsigned arrays = ARRAY_BIT(ARRAY_VELOCITY) | ARRAY_BIT(ARRAY_DENSITY) |
                      ARRAY_BIT(ARRAY_PRESSURE) |
                      (scene_has_heat(scene) ? ARRAY_BIT(ARRAY_TEMPERATURE) : 0);
    FOR_EACH (body, scene->bodies, scene->body_count) {
        const SceneMaterial *material = &scene->materials[body->material];
        if (scene->geometry == AXISYMMETRIC || scene->porous_count > 0 ||
            material->pores.porosity > 0 ||
            (material->model == MODEL_FLUID &&
             (material->eos == EOS_gas || material->solid_eos != SOLID_EOS_LINEAR)))
            arrays |= ARRAY_BIT(ARRAY_MASS); // Its particles may differ in that.
        if (material->model >= FIRST_SOLID_MODEL)
            arrays |= ARRAY_BIT(ARRAY_STRESS) | ARRAY_BIT(ARRAY_VON_MISES) |
                      (material->traits & YIELDS ? ARRAY_BIT(ARRAY_PLASTIC_STRAIN) : 0) |
                      (material->traits & BREAKS ? ARRAY_BIT(ARRAY_DAMAGE) : 0) |
                      (material->traits & CRACKS ? ARRAY_BIT(ARRAY_FRAGMENT) : 0) |
                      (material->traits & HEATS ? ARRAY_BIT(ARRAY_TEMPERATURE) : 0);
    }
    return arrays;
}

unsigned scene_arrays(const Scene *scene) {
    unsigned arrays = scene->fields | ARRAY_BIT(ARRAY_ID) | ARRAY_BIT(ARRAY_BODY);
    if (!scene->fields || (arrays & (ARRAY_BIT(ARRAYS_DEFAULT) | ARRAY_BIT(ARRAYS_ALL))))
        arrays |= default_arrays(scene);
    if (arrays & ARRAY_BIT(ARRAYS_ALL))
        arrays |= ARRAY_BIT(ARRAY_VORTICITY) | ARRAY_BIT(ARRAY_NEIGHBORS) |
                  ARRAY_BIT(ARRAY_FREE_SURFACE) |
                  (scene->wall_count > 0 ? ARRAY_BIT(ARRAY_WALL_PRESSURE) : 0);
    return arrays & (ARRAY_BIT(ARRAY_COUNT) - 1);
}

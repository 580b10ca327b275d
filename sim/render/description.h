// What a picture needs to know of a scene beyond its frames. view.py holds it from the start of a
// run, and summary.json from the end.
#ifndef SPUME_SIM_RENDER_DESCRIPTION_H
#define SPUME_SIM_RENDER_DESCRIPTION_H

#include "output/json.h"
#include "sim/run/simulation.h"

#define VIEW_SCRIPT_NAME "view.py"
#define VIEW_SCRIPT_MARK "\nSCENE = " // before the description

typedef enum { MATTER_FLUID, MATTER_SOLID, MATTER_SOIL, MATTER_RIGID, MATTER_COUNT } Matter;

typedef struct {
    char name[NAME_SIZE];
    int kind; // a body's Matter, whether a wall is hollow, or a ProbeType
    // A body's, or 0 from release 0.1.0.
    int material;
    double density; // at rest
    bool is_light;  // as air is beside water: it would hide that, and so is left out
} Item;

typedef struct {
    Item *of;
    size_t count;
} Items;

// Zero or empty where the folder does not tell.
typedef struct {
    char title[NAME_SIZE], status[16];
    int dimensions;
    bool has_rings;
    Mirrors mirrors; // The axis is one.
    double spacing, time;
    Items bodies, walls, probes, maps;
} Description;

// Whether masses and forces are for each metre of depth.
static inline bool is_per_metre(const Description *description) {
    return description->dimensions == 2 && !description->has_rings;
}

const char *matter_name(Matter matter);

// Adds it to an object, as members that are valid Python too.
void description_put(json_t **object, const Simulation *simulation);
// Those members as the folder's view.py has them, or NULL. Whatever this returns, json_decref
// releases the result.
Status description_in_script(json_t **object, const char *folder, Report *report);

// Whatever these return, description_free releases the result.
Status description_of(Description *description, const Simulation *simulation, Report *report);
Status description_read(Description *description, const char *folder, Report *report);
void description_free(Description *description);

#endif

// No key is accepted and then ignored. Each key of the table is changed in a short, violent run, in
// every variant of its section that takes it. The change must be refused, remarked on, or show in
// the output.
#include "sim/scene/advice.h"
#include "tests/support/folder.h"
#include "tests/support/runs.h"
#include "tests/support/testing.h"

#include <dirent.h>
#include <zlib.h>

// A section's lines are "key=value;". In 2-D, a value ends at its '|'.
typedef struct {
    const char *key;    // or "section.key", which goes first
    const char *usual;  // where it is required
    const char *change; // NULL if another test shows what it does
    const char *beside; // lines without which it has nothing to act on
} Trial;

#define SHOCK "eos=mie_gruneisen;bulk_sound_speed=30;hugoniot_slope=1;gruneisen=1;"
#define DAMAGE "d1=0.05;d2=0.05;d3=1;"
#define WARM "conductivity=1e3;specific_heat=0.1;"
#define PORES "porosity=0.4;grain_size=0.01;"
#define SPRING "spring_to=0 0.2| 0;spring_stiffness=1e3;"
#define ROUND "min=;max=;center=-0.05 0.03| 0.015;normal=1 0| 0;radius=0.03;"
#define OBLONG "min=;max=;center=-0.05 0.03 0.015;normal=1 0 0;width=0.06;height=0.03;"
#define VELOCITY "flow=;velocity_x=3;"
#define PLANE "min=-0.05 0| 0;max=-0.05 0.06| 0.03;"
#define FRAME_BOX "min=-1 -1| -1;max=1 1| 1;"
#define CLAMP "clamp_min=0 0.04| 0;clamp_max=0.06 0.06| 0.03;"

// clang-format off
#define PLANE_TRIALS(of) \
    {of ".min", NULL, "-0.05 0.03| 0", NULL}, {of ".max", NULL, "-0.05 0.03| 0.03", NULL}, {of ".center", NULL, "-0.05 0.05| 0", ROUND}, \
    {of ".radius", NULL, "0.015", ROUND}, {of ".normal", NULL, "2 1| 0", ROUND}, {of ".width", NULL, "0.02", OBLONG}, {of ".height", NULL, "0.015", OBLONG}

static const Trial trials[] = {
    PLANE_TRIALS("inlet"), PLANE_TRIALS("outlet"), PLANE_TRIALS("probe"), {"probe.shape", "box", NULL, NULL}, // test_openings
    {"line.from", "-0.05 0.1| 0", "-0.05 0.09| 0", NULL}, {"line.to", "0.03 0.05| 0", "0.04 0.05| 0", NULL},
    {"from_body", NULL, "subject", NULL}, {"to_body", NULL, "ground", NULL}, {"length", "0.11", "0.1", NULL},
    {"line.stiffness", "10", "20", NULL}, {"mass_per_length", "0.1", "0.2", NULL}, {"line.diameter", NULL, "0.01", NULL},
    {"drag", NULL, "2", NULL}, {"added_mass", NULL, "2", NULL}, {"seabed", NULL, "0.05", NULL}, {"water_level", NULL, "1", NULL},
    {"water_density", NULL, "500", NULL}, {"segments", NULL, "5", NULL},
    {"joint.of", "subject", NULL, NULL}, {"joint.to", NULL, NULL, NULL}, {"collide", NULL, NULL, NULL}, // test_joints
    {"joint.at", "0 0| 0", "0.01 0.05| 0", NULL}, {"joint.axis", "1 1| 1", "1 0| 1", NULL}, {"joint.stiffness", NULL, "1e3", NULL},
    {"limits", NULL, "-1e-4 1e-4", NULL}, {"speed", NULL, "2", NULL},
    {"rigid_surfaces", NULL, NULL, NULL}, // tests/paraview
    {"inlet.material", "water", "brine", NULL}, {"outlet.material", NULL, "brine", NULL},
    {"inlet.velocity_x", NULL, "4", VELOCITY}, {"inlet.velocity_y", NULL, "1", VELOCITY}, {"inlet.velocity_z", NULL, "1", VELOCITY},
    {"flow", NULL, "0.2", NULL}, {"inlet.level", NULL, "0.03", NULL}, {"outlet.level", NULL, "0.1", NULL},
    {"map.min", "-0.05| 0", "-0.04| 0", NULL}, {"map.max", "0| 0.03", "0.02| 0.03", NULL}, {"map.spacing", NULL, "0.02", NULL},
    {"wet_depth", NULL, "0.1", NULL}, {"section_at", NULL, NULL, NULL}, {"no_data", NULL, NULL, NULL}, // test_terrain
    {"body.at", "0.03 0.03| 0.015", NULL, NULL}, {"body.level", "0.06", NULL, NULL}, // likewise
    {"grid.spacing", NULL, "0.02", NULL}, {"spacing", "0.01", "0.012", NULL}, {"end_time", "0.004", "0.005", NULL},
    {"dimensions", NULL, NULL, NULL}, {"gravity", NULL, "20", NULL}, {"smoothing", NULL, "1.6", NULL},
    {"ambient_pressure", NULL, NULL, NULL}, {"vapor_pressure", NULL, NULL, NULL}, // test_water
    {"cfl", NULL, "0.3", NULL}, {"time_step", NULL, "5e-5", NULL}, {"precision", NULL, NULL, NULL}, // every test in double
    {"periodic_x", NULL, "-0.05 0.11", NULL}, {"periodic_y", NULL, "-0.06 0.07", NULL},
    {"periodic_z", NULL, "0 0.08", NULL},
    {"mirror_x", NULL, NULL, NULL}, {"mirror_y", NULL, NULL, NULL}, {"mirror_z", NULL, NULL, NULL}, // test_symmetry
    {"bounds_min", NULL, "-1 0.0049| -1", NULL}, {"bounds_max", NULL, "0.096 1| 1", NULL},
    {"interval", NULL, "0.001", NULL}, {"probe_interval", NULL, "0.0007", NULL},
    {"checkpoint_interval", NULL, NULL, NULL}, // test_restart
    {"format", NULL, "ascii", NULL}, {"fields", NULL, "all", NULL}, {"digits", NULL, "3", "format=compressed;"},
    {"output.of", NULL, "pool", NULL}, {"output.min", NULL, "0 0| 0", FRAME_BOX}, {"output.max", NULL, "0.03 1| 1", FRAME_BOX},

    {"preset", NULL, NULL, NULL}, // test_scene
    {"density", "1000", "1100", NULL}, {"viscosity", NULL, "5", NULL}, {"turbulence", NULL, "les", NULL},
    {"sound_speed", NULL, "90", NULL}, {"artificial_viscosity", NULL, "0.3", NULL}, {"shifting", NULL, "0", NULL},
    {"gradient_correction", NULL, "1", NULL}, {"background_pressure", NULL, "1e3", NULL},
    {"surface_tension", NULL, "5", NULL}, {"gamma", NULL, "2", NULL}, {"flow_index", NULL, "0.5", "viscosity=5;"},
    {"conductivity", NULL, "2e3", WARM}, {"reference_temperature", NULL, "350", WARM},
    {"thermal_thinning", NULL, "0.1", "viscosity=5;specific_heat=0.1;"}, {"temperature", NULL, "350", NULL}, {"heat_flux", NULL, "1e3", NULL},
    {"contact_angle", NULL, "40", NULL}, {"expansion", NULL, NULL, NULL}, // test_heat, and heated_cavity
    {"youngs_modulus", "1e6", "1.2e6", NULL}, {"poisson_ratio", "0.3", "0.2", NULL}, {"damping", NULL, "50", NULL},
    {"eos", NULL, NULL, NULL}, // by the keys that need it
    {"bulk_sound_speed", NULL, "35", SHOCK}, {"hugoniot_slope", NULL, "1.5", SHOCK}, {"gruneisen", NULL, "2", SHOCK},
    {"spall_strength", NULL, "100", "cohesion=5e3;tensile_strength=3e3;"}, {"mooney_ratio", NULL, "1", NULL},
    {"yield_stress", "1e4", "2e4", "viscosity=5;"}, {"hardening_modulus", NULL, "1e5", NULL}, {"hardening", NULL, "hardening.csv", NULL},
    {"a", "1e4", "2e4", NULL}, {"b", "1e4", "2e4", NULL}, {"n", "0.5", "0.3", NULL}, {"c", "0.02", "0.05", NULL},
    {"m", "1", "0.5", NULL}, {"reference_rate", NULL, "10", NULL}, {"room_temperature", "300", "350", NULL},
    {"melting_temperature", "400", "500", NULL}, {"specific_heat", "0.1", "0.2", WARM},
    {"d1", NULL, "0.02", DAMAGE}, {"d2", NULL, "0.02", DAMAGE}, {"d3", NULL, "2", DAMAGE},
    {"d4", NULL, "0.1", DAMAGE}, {"d5", NULL, "2", DAMAGE},
    {"friction_angle", "30", "20", NULL}, {"dilation_angle", NULL, "10", NULL}, {"cohesion", NULL, "1e3", NULL},
    {"tensile_strength", "2e3", "1e3", "cohesion=5e3;"}, {"fracture_energy", "10", "1", NULL}, {"compressive_strength", NULL, "1e4", NULL},
    {"tillotson", NULL, "1000 2e7 1e7 0.5 1 5 5 1e4 1e4 1e5", "eos=tillotson;tillotson=1000 1.5e7 1e7 0.5 1 5 5 1e4 1e4 1e5;"},
    {"porous.porosity", "0.4", "0.3", NULL}, {"porous.grain_size", "0.01", "0.02", NULL}, {"porous.where", NULL, "y<0.04", NULL},
    {"porosity", NULL, "0.3", PORES}, {"critical_porosity", NULL, "0.3", PORES},
    {"grain_size", NULL, "0.02", PORES}, {"hydraulic_conductivity", NULL, "0.01", PORES},
    {"geometry", NULL, "plane_stress", NULL},

    {"min", "0 0| 0", "0.02 0.02| 0", NULL}, {"max", "0.06 0.06| 0.03", "0.035 0.02| 0.03", NULL},
    {"center", "0.03 0.03| 0.015", "0.02 0.04| 0.015", NULL}, {"radius", "0.03", "0.022", NULL},
    {"from", "0.03 0| 0.015", "0.04 0.02| 0.015", NULL}, {"to", "0.03 0.06| 0.015", "0.04 0.025| 0.015", NULL},
    {"inner_radius", NULL, "0.015", NULL}, {"points", "0 0, 0.06 0, 0.06 0.06, 0 0.06", "0.01 0, 0.06 0.01, 0.05 0.06", NULL},
    {"file", "slab.obj", "other.obj", NULL}, {"scale", NULL, "0.6", NULL}, {"section", NULL, "yz", "file=other.obj;"},
    {"angle", NULL, "30", "where=x+y<1;"}, {"axis", NULL, "1 1 1", "angle=40;"}, {"pivot", NULL, "0 0| 0", "angle=15;"},
    {"offset", NULL, "0.01 0.03| 0", NULL}, {"where", NULL, "sin(200*x)>0", NULL},

    {"material", "subject", "firm", NULL}, {"velocity", NULL, "1 -2| 0", NULL}, {"velocity_x", NULL, "10*y", NULL},
    {"velocity_y", NULL, "10*x", NULL}, {"velocity_z", NULL, "10*x", NULL}, {"angular_velocity", NULL, "9| 9 9", NULL},
    {"pressure", NULL, "2e4", NULL}, {"pack", NULL, "yes", "angle=20;where=x+y<0.1;"}, {"friction", NULL, "0.3", NULL},
    {"bond", NULL, "other", NULL}, {"clamp_min", NULL, "0 0.02| 0", CLAMP}, {"clamp_max", NULL, "0.03 0.06| 0.03", CLAMP},
    {"mass", NULL, "2", NULL}, {"center_of_mass", NULL, "0.02 0.02| 0.01", NULL}, {"inertia", NULL, "0.01| 0.01 0.01", NULL},
    {"lock", NULL, "x", "velocity=0 -2| 0;"}, {"hinge_at", NULL, "0.01 0.05| 0", "velocity=;hinge_at=0 0.06| 0;"},
    {"hinge_axis", NULL, "1 0 1", "velocity=;hinge_at=0 0.06 0;hinge_axis=0 0 1;"},
    {"spring_to", NULL, "0.2 0| 0", SPRING}, {"spring_stiffness", NULL, "2e3", SPRING}, {"spring_length", NULL, "0.1", SPRING},
    {"spring_from", NULL, "0 0| 0", SPRING}, {"restitution", NULL, "0.8", "offset=0 0.001| 0;"},
    {"force_x", NULL, "50", NULL}, {"force_y", NULL, "signal.csv", NULL}, {"force_z", NULL, "50*t", NULL},
    {"torque_x", NULL, "1", NULL}, {"torque_y", NULL, "1", NULL}, {"torque_z", NULL, "1", NULL}, {"torque", NULL, "1", NULL},
    {"move_x", NULL, "-20*t^2", "velocity=;"}, {"move_y", NULL, "20*t^2", "velocity=;"}, {"move_z", NULL, "20*t^2", "velocity=;"},

    {"hollow", NULL, "yes", "offset=-0.15 0| 0;"}, {"open", NULL, "y+", "hollow=yes;offset=-0.15 0| 0;"},
    {"material_side", NULL, NULL, NULL}, // test_thin_walls
    {"slip", NULL, "no", NULL}, {"roughness", NULL, "0.001", NULL}, {"manning", NULL, "0.02", NULL},
    {"surface_velocity", NULL, "1 0| 0", "slip=no;"}, {"turn", NULL, "500*t", NULL}, {"turn_axis", NULL, "1 1 1", "turn=500*t;"},
    {"turn_pivot", NULL, "0 0| 0", "turn=500*t;"}, {"motion", NULL, "motion.csv", NULL},
    {"columns", NULL, "time move_y", "motion=motion.csv;"},
    {"wave_height", NULL, NULL, NULL}, {"wave_period", NULL, NULL, NULL}, {"wave", NULL, NULL, NULL}, // test_paddles
    {"wave_gamma", NULL, NULL, NULL}, {"wave_seed", NULL, NULL, NULL}, {"wave_focus", NULL, NULL, NULL}, // likewise
    {"paddle", NULL, NULL, NULL}, {"absorb", NULL, NULL, NULL}, // likewise

    {"grip.of", "other", "subject", "offset=0.03 0.04| 0;"}, {"load.of", "other", "subject", "offset=0.03 0.04| 0;"},
    {"free", NULL, "x", NULL}, {"traction_x", NULL, "1e3", NULL}, {"traction_y", NULL, "1e3", NULL}, {"traction_z", NULL, "1e3", NULL},
    {"at", "0 0.02| 0.01", "0 0.04| 0.01", NULL}, {"on", NULL, "subject", NULL}, {"diameter", NULL, "0.03", NULL},
    {"of", "subject", "other", NULL}, {"by", NULL, "fluid", NULL}, {"over", NULL, "interval", NULL},
};

// What each section holds before its required keys are added.
static const char *const usual_lines[SECTION_KINDS] = {
    [SECTION_OUTPUT] = "interval=0.004;probe_interval=0.001;",
    [SECTION_BODY] = "velocity=1 -3| 0;",
    [SECTION_INLET] = (PLANE "flow=0.1;"),
    [SECTION_OUTLET] = PLANE,
    [SECTION_WALL] = "offset=-0.02 -0.06| 0;",
    [SECTION_GRIP] = "offset=0.07 0.015| 0;",
    [SECTION_LINE] = "to_body=subject;diameter=0.005;",
    [SECTION_LOAD] = "offset=0.07 0.015| 0;pressure=1e4;",
    [SECTION_POROUS] = "offset=-0.07 0| 0;",
    [SECTION_ABSORBER] = "offset=-0.07 0| 0;",
};
// clang-format on

static const char NEIGHBOURS[] =
    "[material water];model=fluid;density=1000;viscosity=0.01;"
    "[material brine];model=fluid;density=1200;"
    "[material firm];model=elastic;density=1000;youngs_modulus=2e6;poisson_ratio=0.3;"
    "[body other];material=firm;shape=box;min=0.06 0| 0;max=0.1 0.06| 0.03;velocity=-1 0| 0;"
    "[body pool];material=water;shape=box;min=-0.05 0| 0;max=0 0.06| 0.03;velocity=1 -1| 0;";

// One section, in one variant, beside a material of one model.
typedef struct {
    SectionKind kind;
    int variant, model, dimensions;
} Setting;

static char folder[PATH_SIZE];

static void count_remark(void *context, const char *text) {
    (void)text;
    ++*(unsigned long *)context;
}

static const Trial *trial_of(SectionKind kind, const char *name) {
    char full[64];
    (void)snprintf(full, sizeof full, "%s.%s", section_kind_name(kind), name);
    FOR_EACH (trial, trials, COUNT_OF(trials))
        if (strcmp(trial->key, full) == 0 || strcmp(trial->key, name) == 0)
            return trial;
    fail_with("the key %s has no trial", full);
    return NULL;
}

static bool applies(const Key *key, int variant) {
    return !key->variants || (key->variants & BIT(variant));
}

// A later line replaces an earlier one of its key, and one without a value removes it.
static char *put_lines(char *to, const char *lines, int dimensions, bool may_repeat) {
    for (const char *line = lines; *line; line += strcspn(line, ";") + 1) {
        const size_t length = strcspn(line, ";"), named = strcspn(line, "=;") + 1;
        bool is_replaced = named == length;
        for (const char *later = line + length + 1; *later && !may_repeat;
             later += strcspn(later, ";") + 1)
            is_replaced |= strncmp(later, line, named) == 0;
        if (is_replaced)
            continue;
        const bool is_file = memchr(line, '.', length) && strchr("jv", line[length - 1]);
        for (size_t k = 0; k < length && (line[k] != '|' || dimensions == 3); k++) {
            if (is_file && k == named)
                to += sprintf(to, "%s/", folder);
            if (line[k] != '|')
                *to++ = line[k];
        }
        *to++ = '\n';
    }
    *to = '\0';
    return to;
}

static char *put_section(char *to, Setting setting, SectionKind kind, const char *extra) {
    const Key *selector = key_selector(kind);
    const int variant = kind == setting.kind       ? setting.variant
                        : kind == SECTION_MATERIAL ? setting.model
                        : kind == SECTION_PROBE    ? PROBE_TYPE_force
                                                   : 0;
    char lines[2048], *end = lines;
    end += sprintf(end, "%s", usual_lines[kind] ? usual_lines[kind] : "");
    if (selector)
        end += sprintf(end, "%s=%s;", selector->name, selector->words->available[variant]);
    FOR_EACH_KEY (key, kind)
        if (key->example && !key->selects && applies(key, variant) &&
            (!key->needs_3d || setting.dimensions == 3))
            end += sprintf(end, "%s=%s;", key->name, trial_of(kind, key->name)->usual);
    if (kind == SECTION_PROBE && variant == PROBE_TYPE_flow)
        end += sprintf(end, PLANE);
    if (kind == SECTION_SIMULATION)
        end += sprintf(end, "dimensions=%d;", setting.dimensions);
    if (kind == SECTION_BODY && setting.kind == SECTION_MATERIAL && setting.variant != MODEL_RIGID)
        end += sprintf(end, "velocity_x=-100*(0.06-x)*(y>0.03);");
    if (kind == SECTION_MATERIAL && setting.kind == SECTION_PROBE &&
        setting.variant == PROBE_TYPE_temperature)
        end += sprintf(end, WARM);
    if (kind == SECTION_BODY && setting.kind == SECTION_PROBE &&
        setting.variant == PROBE_TYPE_temperature)
        end += sprintf(end, "temperature=300+1000*y;");
    (void)sprintf(end, "%s", kind == setting.kind ? extra : "");
    const char *name = section_kind_name(kind);
    const bool is_subject = kind == SECTION_MATERIAL || kind == SECTION_BODY;
    to += sprintf(to, "[%s %s]\n", name,
                  is_subject               ? "subject"
                  : section_is_named(kind) ? name
                                           : "");
    return put_lines(to, lines, setting.dimensions, false);
}

// Of the tables, the frames and the grids.
static unsigned long checksum_of(const char *path) {
    DIR *listing = opendir(path);
    if (!listing) {
        FILE *file = fopen(path, "rb");
        assert_non_null(file);
        unsigned char block[4096];
        unsigned long sum = 0;
        for (size_t size; (size = fread(block, 1, sizeof block, file)) > 0;)
            sum = crc32_z(sum, block, size);
        assert_int_equal(fclose(file), 0);
        return sum;
    }
    unsigned long sum = 0;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        char inner[PATH_SIZE];
        assert_ok(path_join(inner, path, entry->d_name, &report));
        if (!strchr(entry->d_name, '.')
                ? strcmp(entry->d_name, "checkpoint") != 0
                : strstr(entry->d_name, ".vt") || strstr(entry->d_name, ".csv") ||
                      strstr(entry->d_name, ".asc"))
            sum += checksum_of(inner);
    }
    assert_int_equal(closedir(listing), 0);
    return sum;
}

// 0 if the scene is refused.
static unsigned long outcome(Backend backend, Setting setting, const char *extra) {
    char scene[8192], *end = scene, out[PATH_SIZE];
    for (SectionKind kind = 0; kind < SECTION_KINDS; kind++)
        if (kind <= SECTION_BODY || kind == SECTION_WALL || kind == SECTION_PROBE ||
            kind == setting.kind)
            end = put_section(end, setting, kind, extra);
    put_lines(end, NEIGHBOURS, setting.dimensions, true);
    temporary_folder_make(out);
    RunSummary summary;
    unsigned long remarks = 0;
    Report why = {.listener = count_remark, .context = &remarks};
    const Job job = {.backend = backend, .scene = scene, .folder = out};
    const Status status = job_run(&job, &summary, &why);
    const unsigned long sum = status == STATUS_INPUT ? 0 : checksum_of(out) + remarks;
    temporary_folder_remove(out);
    return sum;
}

// Whether the change is accepted. `ignored` counts those that then do nothing.
static bool try_key(Backend backend, Setting setting, const Key *key, int *ignored) {
    const Trial *trial = trial_of(setting.kind, key->name);
    const char *beside = trial->beside ? trial->beside : "";
    char changed[512];
    (void)snprintf(changed, sizeof changed, "%s%s=%s;", beside, key->name, trial->change);
    setting.dimensions = key->needs_3d ? 3 : 2;
    unsigned long after = outcome(backend, setting, changed);
    if (!after && *beside) { // Not every variant takes those lines.
        beside = "";
        after = outcome(backend, setting, changed + strlen(trial->beside));
    }
    if (after && after == outcome(backend, setting, beside)) {
        print_message("[%s] of variant %d, with model %d, ignores %s\n",
                      section_kind_name(setting.kind), setting.variant, setting.model, changed);
        ++*ignored;
    }
    return after != 0;
}

static void every_key_that_is_accepted_changes_the_output(void **state) {
    skip_under_asan();
    static const int models[] = {FIRST_SOLID_MODEL, MODEL_RIGID, MODEL_FLUID};
    int ignored = 0, tried = 0;
    for (SectionKind kind = 0; kind < SECTION_KINDS; kind++)
        FOR_EACH_KEY (key, kind) {
            if (key->selects || key->kind == VALUE_OPENING || key->kind == VALUE_LINE ||
                key->kind == VALUE_JOINT || !trial_of(kind, key->name)->change)
                continue;
            const Key *selector = key_selector(kind);
            // Only a key that names its shapes is tried with more than a box.
            const bool has_variants = selector && (key->variants || kind == SECTION_MATERIAL);
            int accepted = 0;
            for (int v = 0; v == 0 || (has_variants && selector->words->available[v]); v++)
                FOR_EACH (model, models,
                          kind == SECTION_BODY || kind == SECTION_PROBE || kind == SECTION_LINE ||
                                  kind == SECTION_JOINT
                              ? 3
                              : 1)
                    if (applies(key, v))
                        accepted += try_key(backend_of(state), (Setting){kind, v, *model, 2}, key,
                                            &ignored);
            if (accepted == 0) {
                print_message("no trial of %s.%s is accepted\n", section_kind_name(kind),
                              key->name);
                ignored++;
            }
            tried += accepted;
        }
    print_message("%d changes were tried.\n", tried);
    assert_int_equal(ignored, 0);
}

static int make_files(void **state) {
    (void)state;
    temporary_folder_make(folder);
    file_put(folder, "motion.csv", "time,move_x\n0,0\n1,1\n");
    file_put(folder, "signal.csv", "time,value\n0,0\n1,1e4\n");
    file_put(folder, "hardening.csv", "plastic_strain,stress\n0,1e4\n1,1e5\n");
#define FACES "f 4 3 2 1\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n"
    file_put(folder, "slab.obj",
             "v 0 0 0\nv .06 0 0\nv .06 .06 0\nv 0 .06 0\nv 0 0 .03\nv .06 0 .03\nv .06 .06 .03\nv "
             "0 .06 .03\n" FACES);
    file_put(folder, "other.obj",
             "v .02 0 0\nv .06 0 0\nv .06 .02 0\nv .02 .05 0\nv .02 0 .03\nv .06 0 .03\nv .06 .02 "
             ".03\nv .02 .05 .03\n" FACES);
    return 0;
}

static int remove_files(void **state) {
    (void)state;
    temporary_folder_remove(folder);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WIDEST_CPU_CASE(every_key_that_is_accepted_changes_the_output)};
    return cmocka_run_group_tests(tests, make_files, remove_files);
}

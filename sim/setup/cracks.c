// What a scene's cracks cannot be trusted for.
#include "kernels/physics/solid_models/table.h"
#include "sim/setup/setup.h"

#define NOTABLE_WEAKENING 0.9 // of the tensile strength
#define LEAST_STRENGTH 1e-7   // over the shear modulus: a hundredth of the weakest mortar's

static void warn_of_strengths(const BodyParameters *part, const Scene *scene, int body,
                              Report *report) {
    const double tensile = part->constants[brittle_tensile_strength];
    const double compressive = part->constants[brittle_compressive_strength];
    if (tensile < LEAST_STRENGTH * part->shear_modulus)
        warn_of_part(scene, body, report,
                     "has a tensile_strength of only %g Pa; is a unit such as MPa missing?",
                     tensile);
    if (compressive == 0)
        warn_of_part(scene, body, report,
                     "has no compressive_strength, so it breaks only by tension, and is too strong "
                     "where it is crushed");
    else if (compressive < tensile)
        warn_of_part(
            scene, body, report,
            "has a compressive_strength of %g Pa, below its tensile_strength, as no brittle "
            "material has; is a unit such as MPa missing?",
            compressive);
}

static void warn_of_thermal_stress(const Setup *setup, const Scene *scene, int body,
                                   Report *report) {
    const BodyParameters *part = &setup->parts[body];
    const PartSample *sample = &setup->samples[body];
    if (!is_given(scene_material_of(scene, body)->reference_temperature))
        return;
    const double stress = part->bulk_modulus * fabs(part->expansion) *
                          fmax(sample->hottest - part->reference_temperature,
                               part->reference_temperature - sample->coldest);
    if (stress > part->constants[brittle_tensile_strength] / 2)
        warn_of_part(
            scene, body, report,
            "starts away from its reference_temperature, with a stress of %.3g Pa as if it were "
            "held on all sides. Where it is free, it springs apart and cracks; leave that key out",
            stress);
}

static void warn_of_weakening(const BodyParameters *part, const Scene *scene, int body,
                              Report *report) {
    const double given = part->constants[brittle_tensile_strength];
    const double taken = cracking_strength(part->constants, (real)part->shear_modulus,
                                           (real)part->bulk_modulus, (real)part->spacing);
    if (taken < NOTABLE_WEAKENING * given)
        warn_of_part(scene, body, report,
                     "begins to crack at %.3g Pa, below its tensile_strength, so that a crack "
                     "spends no more than the fracture_energy. A notch then bears Griffith's load "
                     "within about 15%%, but "
                     "a smooth part breaks too early; that needs a spacing of %.2g m or less",
                     taken, 0.95 * part->spacing * pow(taken / given, 2));
}

void warn_of_cracks(const Setup *setup, const Scene *scene, int body, Report *report) {
    const BodyParameters *part = &setup->parts[body];
    const double *constant = part->constants;
    if (part->traits & CRACKS) {
        warn_of_strengths(part, scene, body, report);
        warn_of_weakening(part, scene, body, report);
        warn_of_thermal_stress(setup, scene, body, report);
    } else if (part->solid_model == SOLID_MODEL_elastic && part->spall_strength > 0 &&
               part->solid_eos == SOLID_EOS_LINEAR)
        warn_of_part(scene, body, report,
                     "fails at its spall_strength without spending energy, so its cracks spread "
                     "and depend on the spacing; for rock, concrete or glass, use model = brittle");
    else if (part->solid_model == SOLID_MODEL_johnson_cook &&
             constant[johnson_cook_fracture_energy] > 0 && constant[johnson_cook_d1] == 0 &&
             constant[johnson_cook_d2] == 0)
        warn_of_part(scene, body, report,
                     "never spends its fracture_energy, since it does not break without d1 or d2");
}

#include "sim/scene/pores.h"

#include "kernels/data/porous.h"

#define LARGEST_STONE 10.0 // m

Status pores_check(const Reading *reading, const Section *section, const ScenePores *pores) {
    if (pores->porosity < LEAST_POROSITY)
        return fail_at(reading->report, section_origin(section, "porosity"),
                       "'porosity' is %g, and must be at least %g; for tight rock or concrete, "
                       "give it that, and its true 'hydraulic_conductivity'",
                       pores->porosity, LEAST_POROSITY);
    if (pores->grain_size > LARGEST_STONE)
        return fail_at(reading->report, section_origin(section, "grain_size"),
                       "'grain_size' is %g m; if that is in millimetres, write %g mm",
                       pores->grain_size, pores->grain_size);
    return STATUS_OK;
}

Status pores_complete_soil(const Reading *reading, const Section *section,
                           SceneMaterial *material) {
    static const char *const others[] = {"grain_size", "hydraulic_conductivity",
                                         "critical_porosity"};
    ScenePores *pores = &material->pores;
    *pores = (ScenePores){material_constant(material, "porosity"),
                          material_constant(material, "grain_size"),
                          material_constant(material, "hydraulic_conductivity")};
    if (pores->porosity == 0) {
        FOR_EACH (key, others, COUNT_OF(others))
            if (section_entry(section, *key))
                return fail_at(reading->report, section_origin(section, *key),
                               "'%s' needs a 'porosity' too, such as 0.4", *key);
        return STATUS_OK;
    }
    if (material_constant(material, "critical_porosity") > 0 &&
        material_constant(material, "dilation_angle") > 0)
        return fail_at(reading->report, section_origin(section, "dilation_angle"),
                       "with a 'critical_porosity', the dilation follows from the packing; leave "
                       "'dilation_angle' out");
    return pores_check(reading, section, pores);
}

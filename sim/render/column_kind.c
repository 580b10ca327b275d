#include "sim/render/column_kind.h"

#include "sim/probes/method.h"

#include <string.h>

ColumnKind column_kind(const Description *description, const char *heading) {
    const size_t length = strcspn(heading, ".");
    const bool planar = is_per_metre(description);
    int type = NONE;
    FOR_EACH (probe, description->probes.of, description->probes.count)
        if (strlen(probe->name) == length && strncmp(probe->name, heading, length) == 0)
            type = probe->kind;
    if (type == NONE)
        return (ColumnKind){NONE, "", "", false};
    if (type == PROBE_TYPE_flow && heading[length])
        return (ColumnKind){type, "volume passed", planar ? "m2" : "m3", false};
    if (type == PROBE_TYPE_joint && strcmp(heading + length, ".power") == 0)
        return (ColumnKind){type, "power", planar ? "W/m" : "W", false};
    if (type == PROBE_TYPE_joint)
        return (ColumnKind){type,
                            strcmp(heading + length, ".speed") == 0 ? "speed (deg/s or m/s)"
                                                                    : "position (deg or m)",
                            "", false};
    const ProbeMethod *method = probe_method((ProbeType)type);
    return (ColumnKind){type, method->quantity, planar ? method->planar_unit : method->unit,
                        method->is_charted_from_start};
}

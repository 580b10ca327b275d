// A simulation's life: its choices, its scene, and its start.
#include "sim/api/handle.h"

#include "base/memory.h"
#include "sim/check/check.h"
#include "sim/run/first_steering.h"

#include <omp.h>
#include <stdio.h>
#include <string.h>

#define SAME(ours, theirs) ((int)(ours) == (int)(theirs))
_Static_assert(SAME(STATUS_INPUT, SPUME_BAD_INPUT) && SAME(STATUS_UNSTABLE, SPUME_UNSTABLE) &&
                   SAME(STATUS_RESOURCE, SPUME_NO_RESOURCE) && SAME(DEVICE_GPU, SPUME_DEVICE_GPU) &&
                   SAME(LAYOUT_BLOCK, SPUME_KERNEL_BLOCK) &&
                   SAME(LAYOUT_WIDE_TEAM, SPUME_KERNEL_WIDE) &&
                   SAME(LAYOUT_TILE, SPUME_KERNEL_TILE) && SAME(ISA_AVX512, SPUME_ISA_AVX512),
               "the public numbers are passed on as they are");

const char *spume_version(void) {
    return SPUME_VERSION;
}

spume_simulation *spume_create(void) {
    spume_simulation *handle = calloc(1, sizeof *handle);
    if (handle)
        handle->machine.isa = ISA_AVX512;
    return handle;
}

void handle_close(spume_simulation *handle) {
    probes_free(&handle->probes);
    handle->has_probes = handle->has_ended_output = false;
    handle->warned = (Warned){0};
    simulation_close(&handle->simulation);
    handle->started = false;
    handle->broken = STATUS_OK;
}

void handle_drop_summary(spume_simulation *handle) {
    if (handle->summary != handle->given_summary)
        free(handle->summary);
    handle->summary = NULL;
}

static void unload(spume_simulation *handle) {
    handle_leave_run(handle);
    handle_close(handle);
    scene_unsteer(&handle->scene);
    scene_free(&handle->scene);
    handle_drop_summary(handle);
    free(handle->given_summary);
    handle->given_summary = NULL;
    json_decref(handle->scene_warnings);
    handle->scene_warnings = NULL;
    handle->loaded = false;
}

void spume_destroy(spume_simulation *handle) {
    if (!handle)
        return;
    unload(handle);
    FOR_EACH (setting, handle->settings, handle->setting_count)
        free(*setting);
    free((void *)handle->settings);
    free(handle->given_check);
    free(handle->field);
    free(handle->probe_texts);
    free((void *)handle->probe_names);
    free(handle->probe_values);
    free(handle);
}

const char *spume_message(const spume_simulation *handle) {
    if (!handle)
        return "the simulation is NULL, as spume_create gives when it is out of memory";
    // A copy, which later failures leave as it is.
    char *given = ((spume_simulation *)handle)->given_message;
    (void)snprintf(given, sizeof handle->given_message, "%s", handle->report.message);
    return given;
}

void spume_listen(spume_simulation *handle, spume_listener *listener, void *context) {
    if (!handle)
        return;
    handle->report.listener = listener;
    handle->report.context = context;
}

spume_status spume_choose(spume_simulation *handle, spume_choice choice, int value) {
    static const struct {
        const char *name;
        int most;
    } choices[] = {{"the device", SPUME_DEVICE_GPU},
                   {"the kernel", SPUME_KERNEL_TILE},
                   {"the number of threads", MOST_THREADS},
                   {"the instruction set", SPUME_ISA_AVX512}};
    if (!handle)
        return SPUME_BAD_INPUT;
    if ((size_t)choice >= COUNT_OF(choices))
        return (spume_status)fail(&handle->report, STATUS_INPUT, "there is no choice %d",
                                  (int)choice);
    if (value < 0 || value > choices[choice].most)
        return (spume_status)fail(&handle->report, STATUS_INPUT, "%s is from 0 to %d, not %d",
                                  choices[choice].name, choices[choice].most, value);
    Machine *machine = &handle->machine;
    machine->device = choice == SPUME_DEVICE ? (DeviceChoice)value : machine->device;
    machine->layout = choice == SPUME_KERNEL ? (Layout)value : machine->layout;
    machine->threads = choice == SPUME_THREADS ? value : machine->threads;
    machine->isa = choice == SPUME_ISA ? (Isa)value : machine->isa;
    return SPUME_OK;
}

static Status keep_setting(spume_simulation *handle, const char *setting, Report *report) {
    if (!setting)
        return fail(report, STATUS_INPUT, "the setting is NULL");
    char *copy = NULL;
    TRY(MAKE_ROOM(handle->settings, handle->setting_count, &handle->setting_capacity, report));
    TRY(NEW(copy, strlen(setting) + 1, report));
    handle->settings[handle->setting_count++] = memcpy(copy, setting, strlen(setting) + 1);
    return STATUS_OK;
}

spume_status spume_set(spume_simulation *handle, const char *setting) {
    return handle ? (spume_status)keep_setting(handle, setting, &handle->report) : SPUME_BAD_INPUT;
}

int handle_lend_threads(const spume_simulation *handle) {
    const int former = omp_get_max_threads();
    if (handle->machine.threads > 0)
        omp_set_num_threads(handle->machine.threads);
    return former;
}

static spume_status load(spume_simulation *handle, const char *text, const char *path) {
    const Overrides overrides = {(const char *const *)handle->settings, handle->setting_count,
                                 handle->machine.ranks};
    unload(handle);
    const int threads = handle_lend_threads(handle);
    Transcript transcript;
    handle->scene_warnings = json_array();
    transcript_begin(&transcript, &handle->report, &handle->scene_warnings);
    const Status status =
        text ? scene_read_text(&handle->scene, path, text, overrides, &handle->report)
             : scene_read_file(&handle->scene, path, overrides, &handle->report);
    transcript_end(&transcript);
    omp_set_num_threads(threads);
    handle->loaded = status == STATUS_OK;
    handle->frame_interval = handle->scene.frame_interval;
    handle->probe_interval = handle->scene.probe_interval;
    return (spume_status)status;
}

spume_status spume_load(spume_simulation *handle, const char *path) {
    if (!handle)
        return SPUME_BAD_INPUT;
    return path ? load(handle, NULL, path)
                : (spume_status)fail(&handle->report, STATUS_INPUT, "the scene's path is NULL");
}

spume_status spume_load_text(spume_simulation *handle, const char *text, const char *path) {
    if (!handle)
        return SPUME_BAD_INPUT;
    return text ? load(handle, text, path ? path : "scene")
                : (spume_status)fail(&handle->report, STATUS_INPUT, "the scene's text is NULL");
}

Status handle_require_scene(spume_simulation *handle) {
    if (!handle)
        return STATUS_INPUT;
    return handle->loaded ? STATUS_OK : fail(&handle->report, STATUS_INPUT, "no scene is loaded");
}

Status handle_open(spume_simulation *handle) {
    const int threads = handle_lend_threads(handle);
    const Status status =
        simulation_open(&handle->simulation, &handle->scene, handle->machine, &handle->report);
    omp_set_num_threads(threads);
    if (status != STATUS_OK)
        handle_close(handle);
    else
        simulation_announce(&handle->simulation, &handle->report);
    handle->started = status == STATUS_OK;
    return status;
}

Status handle_note(spume_simulation *handle, Status status) {
    if (status != STATUS_OK) {
        handle->broken = status;
        handle->fault = handle->report;
    }
    return status;
}

Status handle_require_whole(spume_simulation *handle) {
    return handle->broken ? fail(&handle->report, handle->broken, "%s", handle->fault.message)
                          : STATUS_OK;
}

static Status start(spume_simulation *handle) {
    TRY(handle_require_scene(handle));
    if (handle->started)
        return device_enter(&handle->simulation.device, &handle->report);
    TRY(handle_open(handle));
    return handle_note(handle, simulation_start(&handle->simulation, &handle->report));
}

spume_status spume_start(spume_simulation *handle) {
    return (spume_status)start(handle);
}

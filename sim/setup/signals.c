// The model's table of signals, and how fast they can make a body go.
#include "base/memory.h"
#include "sim/setup/speeds.h"

#include <string.h>

Status setup_signal(Setup *setup, const Signal *signal, uint32_t *place, Report *report) {
    *place = NO_SIGNAL;
    if (setup->model.signal_count > 0 && !signal_is_given(signal))
        return STATUS_OK;
    TRY(MAKE_ROOM(setup->signals, setup->model.signal_count, &setup->signal_capacity, report));
    setup->model.signals = setup->signals;
    *place = setup->model.signal_count++;
    setup->signals[*place] = *signal;
    return STATUS_OK;
}

double first_rate(const Signal *signal, const Scene *scene) {
    const double instant = 1e-9 * scene->planned_end;
    return (signal_at(signal, instant) - signal_at(signal, 0)) / instant;
}

// A formula in t is sampled finely, to find a short pulse in a long run.
static int samples_of(const Signal *signal) {
    return memchr(signal->formula.code, FORMULA_T, signal->formula.length) ? 1 << 18 : 1;
}

static double sample_time(int k, int samples, double end) {
    return end * k * k / ((double)samples * samples);
}

// The greatest size of a vector of them, up to `end`. NaN, with its time, if they give no number.
static double peak_of(const Signal *signals, int count, double end, double *bad_time) {
    double squared = 0;
    FOR_EACH (signal, signals, count) {
        double peak = 0;
        FOR_EACH (knot, signal->record.knots, signal->record.count)
            peak = fmax(peak, knot->x <= end ? fabs(knot->y) : 0);
        for (int k = 0, samples = samples_of(signal); k <= samples && signal_is_given(signal);
             k++) {
            *bad_time = sample_time(k, samples, end);
            const double value = signal_at(signal, *bad_time);
            if (!isfinite(value))
                return NAN;
            peak = fmax(peak, fabs(value));
        }
        squared += peak * peak;
    }
    return sqrt(squared);
}

Status measure_peak(const Scene *scene, const Signal *signals, int count, int line, double *peak,
                    Report *report) {
    double time = 0;
    if (isnan(peak_of(signals, count, scene->end_time, &time)))
        return fail(report, STATUS_INPUT,
                    "%s:%d: a formula of this section gives no finite number at t = %g",
                    scene->path, line, time);
    *peak = peak_of(signals, count, scene->planned_end, &time);
    return STATUS_OK;
}

double signal_frequency(const Signal *signal, const Scene *scene) {
    const int samples = signal->record.count > 0 ? 1 << 18 : samples_of(signal);
    double last = signal_at(signal, 0), low = last, high = last, travel = 0;
    for (int k = 1; k <= samples; k++) {
        const double value = signal_at(signal, sample_time(k, samples, scene->planned_end));
        travel += fabs(value - last);
        last = value, low = fmin(low, value), high = fmax(high, value);
    }
    return high > low ? PI * travel / ((high - low) * scene->planned_end) : 0;
}

#define PUSHED_TRAVEL 4.0 // times its reach, over which a force is taken to speed a body up

static Status drive_rigid_body(Setup *setup, const Scene *scene, int b, Report *report) {
    const SceneBody *body = &scene->bodies[b];
    const uint32_t r = setup->parts[b].rigid;
    RigidBody *rigid = &setup->rigid_bodies[r];
    for (int a = 0; a < 3; a++) {
        TRY(setup_signal(setup, &body->rigid.force[a], &rigid->force[a], report));
        TRY(setup_signal(setup, &body->rigid.torque[a], &rigid->torque[a], report));
        TRY(setup_signal(setup, &body->rigid.move[a], &rigid->move[a], report));
    }
    double speed = 0, force = 0, torque = 0;
    TRY(measure_moves(scene, body->rigid.move, scene_part_title(scene, b), body->line, &speed,
                      report));
    TRY(measure_peak(scene, body->rigid.force, 3, body->line, &force, report));
    TRY(measure_peak(scene, body->rigid.torque, 3, body->line, &torque, report));
    const double reach = setup->rigid_properties[r].reach + scene->spacing;
    const double acceleration =
        force / rigid->mass + torque * reach * mat3_trace(setup->rigid_starts[r].inverse_inertia);
    setup->samples[b].driven_speed = sqrt(speed * speed + 2 * acceleration * PUSHED_TRAVEL * reach);
    return STATUS_OK;
}

Status setup_drives(Setup *setup, const Scene *scene, Report *report) {
    uint32_t none = 0;
    TRY(setup_signal(setup, &(Signal){0}, &none, report));
    for (int b = 0; b < scene->body_count; b++)
        if (setup->parts[b].is_rigid)
            TRY(drive_rigid_body(setup, scene, b, report));
    FOR_EACH (load, scene->loads, scene->load_count) {
        const BodyParameters *part = &setup->parts[load->body];
        double pressure = 0, traction = 0, *speed = &setup->samples[load->body].driven_speed;
        TRY(measure_peak(scene, &load->pressure, 1, load->line, &pressure, report));
        TRY(measure_peak(scene, load->traction, 3, load->line, &traction, report));
        *speed = fmax(*speed, (pressure + traction) / (part->density * part->sound_speed));
    }
    return STATUS_OK;
}

// s: the shortest time for which it is above half of its peak; or infinity.
static double shortest_pulse(const Signal *signal, double end) {
    const int samples = samples_of(signal);
    double time = 0, began = NAN, shortest = INFINITY;
    const double peak = peak_of(signal, 1, end, &time);
    for (int k = 0; k <= samples && samples > 1; k++) {
        time = sample_time(k, samples, end);
        const bool is_high = fabs(signal_at(signal, time)) > peak / 2;
        if (!is_high && !isnan(began))
            shortest = fmin(shortest, time - began);
        began = !is_high ? NAN : isnan(began) ? time : began;
    }
    return shortest;
}

static void warn_of_pulse(const Scene *scene, const Signal *signals, int count, int line,
                          double step, Report *report) {
    FOR_EACH (signal, signals, count) {
        const double pulse = shortest_pulse(signal, scene->end_time);
        if (pulse < 2 * step)
            remark(report,
                   "%s:%d: a formula of this section has a pulse of %.2g s, too short for steps of "
                   "%.2g s to give it the "
                   "right impulse; give it as a CSV file, or take a smaller cfl",
                   scene->path, line, pulse, step);
    }
}

void warn_of_pulses(const Setup *setup, const Scene *scene, Report *report) {
    const double step = setup_step(setup, false) / substeps_of(&setup->model);
    FOR_EACH (body, scene->bodies, scene->body_count) {
        warn_of_pulse(scene, body->rigid.force, 3, body->line, step, report);
        warn_of_pulse(scene, body->rigid.torque, 3, body->line, step, report);
    }
    FOR_EACH (load, scene->loads, scene->load_count) {
        warn_of_pulse(scene, &load->pressure, 1, load->line, step, report);
        warn_of_pulse(scene, load->traction, 3, load->line, step, report);
    }
}

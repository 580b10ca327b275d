// Where arrays live and work runs: the host's threads or one CUDA device.
#ifndef SPUME_BASE_DEVICE_H
#define SPUME_BASE_DEVICE_H

#include "base/status.h"

#include <sys/types.h>

BEGIN_C

typedef enum { ISA_GENERIC, ISA_AVX2, ISA_AVX512, ISA_COUNT } Isa;

typedef struct Device Device;

// All of a device's work runs in order. Only `download` and the waits wait for it.
typedef struct {
    Status (*allocate)(Device *device, void **data, size_t bytes, Report *report);
    void (*release)(Device *device, void *data);
    Status (*upload)(Device *device, void *to, const void *from, size_t bytes, Report *report);
    Status (*download)(Device *device, void *to, const void *from, size_t bytes, Report *report);
    Status (*fill)(Device *device, void *data, int byte, size_t bytes, Report *report);
    Status (*wait)(Device *device, Report *report);
    void (*close)(Device *device);
    Status (*copy)(Device *device, void *to, const void *from, size_t bytes, Report *report);
    // Host memory that the device's work can read and write too.
    Status (*allocate_pinned)(Device *device, void **data, size_t bytes, Report *report);
    void (*release_pinned)(Device *device, void *data);
    // The second waits only for the work that came before the first.
    Status (*mark)(Device *device, Report *report);
    Status (*wait_for_mark)(Device *device, Report *report);
    // Makes it the calling thread's device. NULL where there is nothing to choose.
    Status (*select)(Device *device, Report *report);
} DeviceOps;

struct Device {
    const DeviceOps *ops;
    bool is_gpu;
    char name[256];
    size_t bytes, peak_bytes; // held in buffers
    double leeway;            // a buffer takes this fraction more, where sizes keep changing
    int threads;              // CPU
    Isa isa;                  // CPU
    void *stream, *event;     // GPU
    int multiprocessors;      // GPU
    bool launches_early;      // GPU: its code can wait for the kernel ahead of it
    size_t memory;            // GPU: bytes on the card
    size_t shared_bytes;      // GPU: of a multiprocessor; 0 if its code cannot build tiles
    size_t shared_reserve;    // GPU: of those, what each block costs
    int card;                 // GPU: CUDA's number for it
    int double_cost;          // GPU: the time of an operation on doubles, over one on floats
    pid_t process;            // GPU: that opened it
};

// The widest instruction set that this processor runs.
Isa isa_best(void);
const char *isa_name(Isa isa);

// `threads` of 0 takes threads_default.
void device_open_cpu(Device *device, int threads, Isa isa);
// Fails, saying why, where there is no usable GPU or the build has no CUDA. The cards take
// turns, and go round again after the last.
Status device_open_gpu(Device *device, int turn, Report *report);
// Comes before other work wherever the caller may be another thread, or a forked process, than the
// one that opened the device. A GPU that was inherited through a fork can only be closed.
Status device_enter(Device *device, Report *report);
bool device_is_inherited(const Device *device);
void device_close(Device *device);

// What to do about a card that this build has no code for. A compute capability of 8.6 is 86, and
// `toolkit` is CUDA's major version.
Status device_refuse_card(const char *name, int capability, int toolkit, const char *error,
                          Report *report);

// Device memory that grows on demand. A zeroed Buffer is empty.
typedef struct {
    void *data;
    size_t bytes;
} Buffer;

// Makes room for `bytes`. To grow, it frees first and takes `spare` bytes more, so the contents
// are lost.
Status buffer_reserve(Device *device, Buffer *buffer, size_t bytes, size_t spare, Report *report);
// Likewise, but keeps the contents, and zeroes what is new.
Status buffer_grow(Device *device, Buffer *buffer, size_t bytes, Report *report);
// Reserves, and uploads `from`.
Status buffer_set(Device *device, Buffer *buffer, const void *from, size_t bytes, Report *report);
void buffer_release(Device *device, Buffer *buffer);

END_C

#endif

// How a failure and a remark travel up to the command line, which alone prints and exits.
#ifndef SPUME_BASE_STATUS_H
#define SPUME_BASE_STATUS_H

#include "base/portable.h"

BEGIN_C

// The values are the program's exit statuses.
typedef enum {
    STATUS_OK = 0,
    STATUS_DIFFERENT = 1, // a stage disagrees with the reference
    STATUS_INPUT = 2,     // bad usage or input
    STATUS_UNSTABLE = 3,  // the simulation blew up
    STATUS_RESOURCE = 4,  // memory, disk or device
} Status;

// A zeroed Report is ready for use, and drops remarks.
typedef struct {
    char message[16384]; // why the last call failed; a line for each mistake in a scene
    void (*listener)(void *context, const char *remark);
    void *context;
} Report;

// Stores the message and returns `status`.
Status fail(Report *report, Status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// Tells the user something that is no failure.
void remark(Report *report, const char *format, ...) __attribute__((format(printf, 2, 3)));

#define TRY(call)                                                                                  \
    do {                                                                                           \
        const Status tried = (call);                                                               \
        if (tried != STATUS_OK)                                                                    \
            return tried;                                                                          \
    } while (0)

END_C

// Makes the call only while all is well, for code that has more to do after a failure.
#define ATTEMPT(status, call) ((status) = (status) == STATUS_OK ? (call) : (status))

#endif

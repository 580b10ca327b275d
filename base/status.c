#include "base/status.h"

#include <stdarg.h>
#include <stdio.h>

Status fail(Report *report, Status status, const char *format, ...) {
    // Formatted apart, so that a caller may quote the earlier message.
    char text[sizeof report->message];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    (void)snprintf(report->message, sizeof report->message, "%s", text);
    return status;
}

void remark(Report *report, const char *format, ...) {
    if (!report->listener)
        return;
    char text[sizeof report->message];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    report->listener(report->context, text);
}

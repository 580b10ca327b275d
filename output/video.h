// An MP4 file, which the program ffmpeg encodes.
#ifndef SPUME_OUTPUT_VIDEO_H
#define SPUME_OUTPUT_VIDEO_H

#include "output/image.h"

#include <sys/types.h>

// Start from a zeroed one, and end with video_close.
typedef struct {
    const char *path; // NULL once the file is whole
    pid_t encoder;
    int socket;
    FILE *errors;
} Video;

// Borrows the path. `rate` is in pictures a second.
Status video_open(Video *video, const char *path, int width, int height, double rate,
                  Report *report);
// Takes over the pixels.
Status video_add(Video *video, Image *image, Report *report);
Status video_finish(Video *video, Report *report);
// Removes a file that was not finished.
void video_close(Video *video);

#endif

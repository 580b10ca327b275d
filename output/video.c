#include "output/video.h"

#include "output/number.h"

#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

// Gives 0, or the errno. Players need yuv420p, and that needs even sides.
static int spawn(Video *video, int input, const char *size, const char *rate, const char *file) {
    const char *const words[] = {"ffmpeg",
                                 "-loglevel",
                                 "error",
                                 "-y",
                                 "-f",
                                 "rawvideo",
                                 "-pixel_format",
                                 "rgb24",
                                 "-video_size",
                                 size,
                                 "-framerate",
                                 rate,
                                 "-i",
                                 "pipe:0",
                                 "-vf",
                                 "pad=ceil(iw/2)*2:ceil(ih/2)*2:color=white",
                                 "-pix_fmt",
                                 "yuv420p",
                                 "-crf",
                                 "20",
                                 "-movflags",
                                 "+faststart",
                                 "-f",
                                 "mp4",
                                 file,
                                 NULL};
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error)
        return error;
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO && !error; stream++)
        error = posix_spawn_file_actions_adddup2(
            &actions, stream == STDIN_FILENO ? input : fileno(video->errors), stream);
    pid_t child = 0;
    if (!error)
        error = posix_spawnp(&child, *words, &actions, NULL, (char *const *)words, environ);
    (void)posix_spawn_file_actions_destroy(&actions);
    video->encoder = error ? 0 : child;
    return error;
}

// A pipe whose reader has gone would raise SIGPIPE in the host program, so this takes a socket.
Status video_open(Video *video, const char *path, int width, int height, double rate,
                  Report *report) {
    char size[32], number[NUMBER_SIZE], file[PATH_SIZE + 8];
    (void)snprintf(size, sizeof size, "%dx%d", width, height);
    (void)snprintf(file, sizeof file, "file:%s", path);
    int ends[2];
    *video = (Video){path, .errors = tmpfile()};
    if (!video->errors || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return file_failure(report, "start", "ffmpeg", errno);
    const int error = spawn(video, ends[1], size, number_from_double(number, rate), file);
    (void)close(ends[1]);
    video->socket = ends[0];
    if (!error)
        return STATUS_OK;
    (void)close(ends[0]);
    return error == ENOENT ? fail(report, STATUS_INPUT,
                                  "an MP4 file needs the program ffmpeg, which is not on the PATH. "
                                  "Install it, or draw an animated PNG, which needs nothing")
                           : file_failure(report, "start", "ffmpeg", error);
}

static bool encoder_succeeds(Video *video) {
    int outcome = 0;
    (void)shutdown(video->socket, SHUT_WR);
    (void)close(video->socket);
    while (waitpid(video->encoder, &outcome, 0) < 0 && errno == EINTR)
        continue;
    video->encoder = 0;
    return outcome == 0;
}

static Status tell_failure(const Video *video, Report *report) {
    char said[512] = "";
    if (fseek(video->errors, 0, SEEK_SET) == 0)
        said[fread(said, 1, sizeof said - 1, video->errors)] = '\0';
    return fail(report, STATUS_RESOURCE, "ffmpeg could not write the video: %.*s",
                (int)strcspn(said, "\n"), said);
}

Status video_add(Video *video, Image *image, Report *report) {
    const char *next = (const char *)image->pixels;
    size_t left = (size_t)image->width * (size_t)image->height * sizeof *image->pixels;
    for (ssize_t sent = 0; left > 0 && (sent >= 0 || errno == EINTR);) {
        sent = send(video->socket, next, left, MSG_NOSIGNAL);
        if (sent > 0)
            next += sent, left -= (size_t)sent;
    }
    free(image->pixels);
    *image = (Image){0};
    if (left == 0)
        return STATUS_OK;
    (void)encoder_succeeds(video);
    return tell_failure(video, report);
}

Status video_finish(Video *video, Report *report) {
    if (!encoder_succeeds(video))
        return tell_failure(video, report);
    video->path = NULL;
    return STATUS_OK;
}

void video_close(Video *video) {
    if (video->encoder)
        (void)encoder_succeeds(video);
    if (video->path)
        (void)remove(video->path);
    if (video->errors)
        (void)fclose(video->errors);
    *video = (Video){0};
}

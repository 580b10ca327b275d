// Pictures may be written to any folder, so each carries its own proof that Spume drew it and that
// nobody has changed it: a last text chunk with the checksum of all that comes before.
#ifndef SPUME_SIM_RENDER_PICTURE_FILE_H
#define SPUME_SIM_RENDER_PICTURE_FILE_H

#include "output/canvas.h"

// Gives the path at which to write the PNG or MP4 file that is to become `path`.
Status picture_stage(const char *path, char staged[PATH_SIZE], Report *report);
// Signs it and moves it into place. A file in its way that has no valid signature is set aside.
Status picture_publish(const char *path, Report *report);
// All of that.
Status picture_save(const Canvas *canvas, const char *path, Report *report);

// Whether it is signed, or else encoded as the unsigned pictures of release 0.1.0 are.
bool picture_looks_like_spumes(int at, const char *name);

#endif

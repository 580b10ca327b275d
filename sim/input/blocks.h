// A text file, decoded a block of whole lines at a time, so that no file is too large.
#ifndef SPUME_SIM_INPUT_BLOCKS_H
#define SPUME_SIM_INPUT_BLOCKS_H

#include "sim/input/text.h"

enum { BLOCK_BYTES = 1 << 20 };

// Set the first two, and leave the others 0.
typedef struct {
    InputFile *file;
    size_t usual_size; // a longer line makes a longer block
    Bytes text;        // as text_decode leaves it; only the last block may end within a line
    size_t start, end; // of its bytes in the file
    bool is_last;
    const char *wide_encoding;
} Blocks;

Status blocks_next(Blocks *blocks, Report *report);
void blocks_free(Blocks *blocks);

#endif

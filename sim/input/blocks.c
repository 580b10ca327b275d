#include "sim/input/blocks.h"

#include "base/memory.h"

#include <string.h>

// The code unit that ends at `end`.
static unsigned unit_before(const Blocks *blocks, size_t end) {
    const unsigned char *after = (const unsigned char *)blocks->text.data + end;
    if (!blocks->wide_encoding)
        return after[-1];
    return strcmp(blocks->wide_encoding, "UTF-16LE") == 0 ? 256U * after[-1] + after[-2]
                                                          : 256U * after[-2] + after[-1];
}

// How many of the bytes are whole lines. A \r at the very end may be half of a \r\n.
static size_t whole_lines(const Blocks *blocks) {
    const size_t unit = blocks->wide_encoding ? 2 : 1, all = blocks->text.size / unit * unit;
    size_t end = all;
    while (end > 0 && unit_before(blocks, end) != '\n' &&
           (unit_before(blocks, end) != '\r' || end == all))
        end -= unit;
    return end;
}

static Status read_bytes(Blocks *blocks, size_t size, Report *report) {
    const InputFile *file = blocks->file;
    blocks_free(blocks);
    blocks->is_last = size >= file->size - blocks->start;
    blocks->text.size = blocks->is_last ? file->size - blocks->start : size;
    TRY(NEW(blocks->text.data, blocks->text.size + 1, report));
    return input_read(file, blocks->start, blocks->text.data, blocks->text.size, report);
}

Status blocks_next(Blocks *blocks, Report *report) {
    Bytes *text = &blocks->text;
    blocks->start = blocks->end;
    for (size_t size = blocks->usual_size;; size *= 2) {
        TRY(read_bytes(blocks, size, report));
        if (blocks->start == 0)
            blocks->wide_encoding = text_wide_encoding(text);
        text->size = blocks->is_last ? text->size : whole_lines(blocks);
        if (blocks->is_last || text->size > 0)
            break;
    }
    text->data[text->size] = '\0';
    blocks->end = blocks->start + text->size;
    return text_decode_from(text, blocks->wide_encoding, report);
}

void blocks_free(Blocks *blocks) {
    free(blocks->text.data);
    blocks->text = (Bytes){.path = blocks->file->path};
}

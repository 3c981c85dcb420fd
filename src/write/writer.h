/* What a format writes through: it adds to `text`, and calls writer_drain now and then so that memory stays flat. */
#ifndef WRITE_WRITER_H
#define WRITE_WRITER_H

#include "model/options.h"

struct writer {
    const tg_options *options; /* never NULL */
    struct buffer text;        /* not yet written */
    FILE *stream;
    int error;       /* the first errno; later text is discarded */
    size_t failures; /* memory_failures() at the start */
};

struct writer writer_open(FILE *stream, const tg_options *options);

/* Passes the text to the stream, if enough has gathered. */
void writer_drain(struct writer *writer);

/* Writes the rest and flushes. Reports any allocation that failed since writer_open. */
enum tg_error writer_close(struct writer *writer);

#endif

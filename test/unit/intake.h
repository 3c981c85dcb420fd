/* Text put through one source reader, and what came of it. */
#ifndef TEST_INTAKE_H
#define TEST_INTAKE_H

#include "draft.h"
#include "model/reading.h"

struct intake {
    struct draft draft; /* holds the report and the options */
    enum tg_error error;
    size_t line; /* of the latest diagnostic */
    char message[256];
};

/* Feeds `text` in pieces of `step` bytes. The reader must recognise it. Free with draft_free. */
struct intake intake_read(const struct source_reader *reader, const char *text, size_t step);

#endif

/* One stream of a log: its lines get their shapes and are held, and are read once no run is open. */
#ifndef CUT_STREAM_H
#define CUT_STREAM_H

#include "cut/envs.h"
#include "cut/hold.h"
#include "cut/pair.h"

struct cut_stream {
    struct cutter *cutter;
    struct hold hold;
    struct pairing pairing;
    struct shape_context context;
    size_t previous;        /* the line that has context.previous */
    uint32_t orchestrators; /* a bit for the table of each that has spoken */
    enum activity activity; /* of the runner whose run opened last */
    bool is_reread;         /* see reread.h */
    size_t diff_lines[2];   /* that a hunk has still to show, of the old text and of the new */

    size_t done; /* the lines before have been read */
    struct envs envs;
    const char *next_name; /* see SIGN_RUN_NAME */
    bool next_is_retry;
    struct latest_run {
        struct tg_run *run; /* NULL once a command has come between */
        size_t end;
        uint8_t table;
    } latest;
};

struct line_sink cutter_sink(struct cutter *cutter);

/* Adds a run that was read from the lines of `range`, if it is not NULL. */
void stream_add_run(struct cut_stream *stream, struct tg_run *run, const struct range *range);

#endif

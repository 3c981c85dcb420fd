/* One source on its way into the tree, and what each kind of source must implement to get there. */
#ifndef MODEL_READING_H
#define MODEL_READING_H

#include "model/report.h"

struct reading {
    const tg_options *options; /* never NULL */
    const char *source;        /* lives in no report: copy it */
    struct tg_report *report;  /* being filled */
    size_t tests_made;         /* readers count here, and the caller enforces the limit */
    tg_report_fn *receiver;    /* may be NULL */
    void *receiver_user;
    bool has_mark; /* a byte order mark, which has settled the encoding */
};

/* If there is a receiver, hands it the runs read so far and leaves reading->report empty. A source that holds many
 * logs calls this between them, keeping no pointer into the arena, so that memory follows one log. */
enum tg_error reading_flush(struct reading *reading);

/* Warns of each run that is not verified or is in doubt, and of text that was not UTF-8. Unnamed tests get one warning
 * in all, from tg_triage_finish. */
void report_warn(const struct tg_report *report, const tg_options *options);

/* Text reaches a reader as unchecked UTF-8 without a byte order mark, in pieces of any size; it may hold NULs. A reader
 * that returns TG_ERROR_INPUT or TG_ERROR_LIMIT has reported the cause, and leaves whole runs in the report. */
struct source_reader {
    /* `head` is the text of the first SOURCE_HEAD bytes, or all of a shorter source. */
    bool (*recognises)(struct span head);
    /* NULL when memory runs out. */
    void *(*open)(struct reading *reading);
    enum tg_error (*feed)(void *state, struct span text);
    /* Not called after an error. */
    enum tg_error (*finish)(void *state);
    void (*close)(void *state);
};

enum { SOURCE_HEAD = 8192 };

#endif

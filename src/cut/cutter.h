/* Takes the lines of each stream of a log, cuts them into runs, and adds those to the report. */
#ifndef CUT_CUTTER_H
#define CUT_CUTTER_H

#include "cut/audit.h"
#include "shapes/shapes.h"

struct cutter {
    struct assembly assembly;
    struct shapes shapes;
    struct pattern *env_pattern;     /* the user's, or NULL */
    struct explanation *explanation; /* NULL unless it is asked for */
    struct explanation own_explanation;
    struct audit audit;
    size_t runs_made;
    size_t depth;           /* of reading lines again; see reread.h */
    const char *reread_env; /* of those lines, or NULL */

    struct stream_end end; /* of the log as a whole, by the caller's word */
    bool has_failed;       /* likewise */
    bool is_abandoned;     /* no report is wanted any more */

    /* For a log in which no run is found. */
    struct log_failure {
        struct buffer reason; /* empty unless the log ends in failure */
        size_t line;
        struct buffer traceback; /* the last */
        size_t traceback_line;
    } failure;
};

/* False when memory runs out. It must not move afterwards. */
bool cutter_open(struct cutter *cutter, struct reading *reading);
void cutter_free(struct cutter *cutter);

/* Call before the last streams are closed: asks the caller how the program that printed the log ended. */
void cutter_ask_for_ending(struct cutter *cutter);

/* Call after they are: numbers the runs, and adds one if that program failed and none of them did. */
void cutter_finish(struct cutter *cutter);

/* Adds a run to the report, if it is not NULL. */
void cutter_add_run(struct cutter *cutter, struct tg_run *run);

/* A run without tests that stands for a failure, or NULL. The texts must live as long as the report. */
struct tg_run *cutter_new_failure(struct cutter *cutter, const char *runner, size_t line, const char *name,
                                  const char *note);

void cutter_note_failure(struct cutter *cutter, struct span reason, size_t line);

#endif

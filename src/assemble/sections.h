/* Gathering the sections of a report, in no more memory than their tests' records will take. */
#ifndef ASSEMBLE_SECTIONS_H
#define ASSEMBLE_SECTIONS_H

#include "assemble/open_run.h"

void sections_start(struct open_run *run, const struct event *heading, size_t line);
void sections_describe(struct open_run *run, const struct event *event);

/* False if no section is open. */
bool sections_add_text(struct open_run *run, const struct event *event);

/* Does nothing if none is open. */
void sections_end(struct open_run *run);

/* A closing line was quoted in a test's failure: the last `count` bad sections, and the text that follows, are part
 * of the section before them. */
void sections_quote(struct open_run *run, size_t count, size_t line);

/* Forgets the sections from that line on. With `unquote`, the rest are all the run's own again. */
void sections_cut(struct open_run *run, size_t line, bool unquote);

static inline size_t sections_bad_count(const struct open_run *run)
{
    return run->bad_sections[SECTION_FAILURE] + run->bad_sections[SECTION_ERROR];
}

bool sections_have_output(const struct open_run *run);

#endif

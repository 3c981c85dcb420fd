/* Attaching each section of the report to its test. */
#ifndef ASSEMBLE_FAILURES_H
#define ASSEMBLE_FAILURES_H

#include "assemble/open_run.h"

/* Sets the execution of every section that has one. A title has no path, so tests of one name in two files share it;
 * but sections come in the order in which their tests were reported. */
void failures_match(struct open_run *run);

/* For a family's leftovers: gives `section` to the execution. */
void failures_give(struct open_run *run, struct section *section, struct execution *execution);

/* For a family's leftovers: matches the unmatched sections of a kind with the executions for which `due` is not 0. */
void failures_match_by(struct open_run *run, enum section_kind kind,
                       size_t (*due)(const struct execution *execution, enum section_kind kind));

/* For a family whose headings give ids: a section goes to the latest execution with its id, or else names a test of
 * its own. */
void failures_match_by_id(struct open_run *run, enum section_kind kind);

static inline bool section_is_unmatched(const struct section *section, enum section_kind kind)
{
    return section->kind == kind && section->execution == NOT_FOUND && !section->is_quoted;
}

/* Once the tests have their statuses, gives each the text of its sections. */
void failures_attach(struct open_run *run);

/* Sets the exception, message and place of `test` from a section's text. What that does not tell is left as it was. */
void failure_explain(struct open_run *run, struct tg_test *test, struct span text);

#endif

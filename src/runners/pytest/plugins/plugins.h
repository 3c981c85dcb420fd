/* What plugins print, and pytest itself does not. Their shapes are in ../shapes.c, and their words in ../outcome.c. */
#ifndef RUNNERS_PYTEST_PLUGINS_PLUGINS_H
#define RUNNERS_PYTEST_PLUGINS_PLUGINS_H

#include "runners/pytest/pytest.h"

/* xdist.c */
const struct shape *xdist_find_result(struct span text, struct extent *extent);
void xdist_read_progress(struct session *session);
/* Each section opens with its worker's platform. */
bool xdist_is_platform(const struct session *session, const struct section *section, size_t index);
/* The section of a crashed worker has only a file for its title, and the id in its text. Else nothing. */
struct span xdist_crashed_test(const struct session *session, const struct section *section);

/* sugar.c */
const struct shape *sugar_find_progress(struct span text, struct extent *extent);
void sugar_read_progress(struct session *session);
void sugar_correct_summary(struct session *session);
void sugar_correct_counts(struct session *session, size_t file_errors);

/* inline.c: the sections that pytest-instafail and pytest-sugar print among the progress lines. */
void inline_read_sections(struct session *session);

/* pretty.c: its line after the dots of a failure stands for the short summary. */
void pretty_read_failure(struct session *session, size_t index);

/* attempts.c: the reports of flaky and pytest-retry. The first returns NULL for a test's last attempt. */
struct section *attempts_add_section(struct session *session, size_t index);
void attempts_mend_sections(struct session *session);
/* The attempt of that test which a section is about. */
struct tg_test *attempts_next(struct session *session, size_t test, const struct section *section);

/* nbval.c. The first gives the text of any line that names a test, with the path of a notebook as in its id. */
struct span nbval_mend(struct session *session, size_t index);
bool nbval_explain(struct span text, struct failure *failure);

#endif

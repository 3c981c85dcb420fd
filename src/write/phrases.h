/* The wording that the formats for people share. Each function that takes a buffer replaces its contents and lends
 * them; the text may hold log text, and is not escaped. */
#ifndef WRITE_PHRASES_H
#define WRITE_PHRASES_H

#include "analysis/verdict.h"
#include "write/terminal.h"

/* A quicker test is not called slow, unless the slowest were asked for. */
#define NOTABLE_SECONDS 0.05

/* Whether the options leave tests out of the report. */
bool is_selection(const tg_options *options);

/* How many rows a list may show: `most`, unless tests were selected, since whoever selects wants to see them all. */
size_t rows_allowed(const tg_options *options, size_t most);

/* Each test belongs in one list. */
enum test_list { LIST_FAILING, LIST_KNOWN, LIST_IGNORED, LIST_FLAKY, LIST_OTHER };
enum test_list list_of(const tg_options *options, const struct tg_run *run, const struct tg_test *test);

/* "Passed", "Unknown" */
const char *verdict_name(enum tg_verdict verdict);
enum tint verdict_tint(enum tg_verdict verdict);

/* Adds at most `most` bytes of the text, and an ellipsis if that is not all. */
void phrase_add_cut(struct buffer *out, struct span text, size_t most);

static inline const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

/* Why the verdict is what it is, where no count of failures says so; else NULL. */
const char *phrase_verdict_reason(struct buffer *scratch, const struct verdict *verdict, const tg_options *options);

/* That reason, if there is one, and the totals: "the run did not finish; 20 passed". */
const char *phrase_findings(struct buffer *scratch, const struct verdict *verdict, const tg_options *options);

/* The same after the verdict's name: "Failed: 1 failed, 20 passed". */
const char *phrase_headline(struct buffer *scratch, const struct verdict *verdict, const tg_options *options);

/* "1 failed, 1 known failure, 20 passed (2 flaky) in 1.50s", with unnamed tests under their status. */
const char *phrase_totals(struct buffer *scratch, const struct totals *totals, const tg_options *options);

/* "3 runs: 2 verified, 1 incomplete" */
const char *phrase_states(struct buffer *scratch, const struct totals *totals);

/* "KeyError: 'x'", or a skip's reason. Never empty. */
const char *phrase_reason(struct buffer *scratch, const struct tg_test *test);

/* The same, but for a module that unittest could not import, the exception that stopped it. */
const char *phrase_root_reason(struct buffer *scratch, const struct tg_test *test);

/* The status, or "3 tries" for a flaky test. */
const char *phrase_outcome(struct buffer *scratch, const struct tg_test *test);

/* "ci.log:17", or the file alone for line 0. "-" reads "stdin". */
const char *phrase_place(struct buffer *scratch, const char *file, size_t line);

/* What the recorder of --exec notes has neither a file nor a line. */
static inline bool has_log_place(const char *source, size_t line)
{
    return line || strcmp(source, "-") != 0;
}

/* As phrase_place, but empty without such a place. */
const char *phrase_log_line(struct buffer *scratch, const char *source, size_t line);

/* "ci.log:17", "ci.log:17 in py312" or "in py312" */
const char *phrase_log_place(struct buffer *scratch, const struct tg_run *run, const struct tg_test *test);

/* "run 2 (tests.test_cart)", or "run 2 (pytest in py312)" */
const char *phrase_run(struct buffer *scratch, const struct tg_run *run);

/* "0.25s", "3m 07s", "1h 05m" */
const char *phrase_seconds(struct buffer *scratch, double seconds);

/* "the log holds no test run, and ends in failure: KeyError: 'x'", for a log that has a `failure`. */
const char *phrase_empty_log(struct buffer *scratch, const struct empty_log *log);

/* For a run with a remark: its state, or "failed", "unknown" or "ignored" where the state does not say what is wrong.
 */
const char *run_label(const struct tg_run *run);

/* What a reader must know about the run beyond its tests, or NULL: a hidden failure, else its doubt, else why it is not
 * verified. */
const char *run_remark(const struct tg_run *run);

/* The same, with the exception of the run's failure if the remark does not give it. */
const char *phrase_remark(struct buffer *scratch, const struct tg_run *run);

#endif

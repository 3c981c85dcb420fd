/* libtestglean: Python unittest and pytest results out of console logs. The manual is libtestglean(3).
 *
 * All text is UTF-8. Accessors lend: what they return lives as long as its report. Every _new returns NULL when memory
 * runs out, every _free accepts NULL, and NULL options mean the defaults. Enumerations only ever grow at their end. */
#ifndef TESTGLEAN_H
#define TESTGLEAN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

#define TG_VERSION "0.3.0"

typedef struct tg_options tg_options;
typedef struct tg_parser tg_parser;
typedef struct tg_report tg_report;
typedef struct tg_run tg_run;
typedef struct tg_test tg_test;
typedef struct tg_history tg_history;
typedef struct tg_triage tg_triage;

enum tg_error {
    TG_OK,
    TG_ERROR_MEMORY,
    TG_ERROR_ARGUMENT,
    TG_ERROR_INPUT,  /* unreadable or malformed; the diagnostic callback was given the cause */
    TG_ERROR_LIMIT,  /* likewise, for an input past a limit */
    TG_ERROR_OUTPUT, /* errno holds the cause */
};

enum tg_status { TG_PASSED, TG_FAILED, TG_ERRORED, TG_SKIPPED, TG_XFAILED, TG_XPASSED };
enum tg_state { TG_VERIFIED, TG_MISMATCH, TG_INCOMPLETE, TG_UNVERIFIED };
/* Empty: nothing failed and no test ran. Unreadable: an input could not be read whole. Unknown: nothing failed, but the
 * log does not show that all went well. */
enum tg_verdict { TG_VERDICT_PASSED, TG_VERDICT_FAILED, TG_VERDICT_EMPTY, TG_VERDICT_UNREADABLE, TG_VERDICT_UNKNOWN };

/* The version of the library in use, which may be later than TG_VERSION. */
const char *tg_version(void);

/* Options */

/* Each takes its value as the command-line option of the same name does. */
enum tg_option {
    TG_OPTION_CAPTURE,
    TG_OPTION_STRIP_PREFIX,
    TG_OPTION_MAX_INPUT,
    TG_OPTION_MAX_OUTPUT,
    TG_OPTION_STATUS,
    TG_OPTION_MATCH,
    TG_OPTION_SLOWEST,
    TG_OPTION_JUNIT_FAMILY,
    TG_OPTION_SUITE_NAME,
    TG_OPTION_PREFIX,
    TG_OPTION_PROPERTY,     /* adds one each time */
    TG_OPTION_FILL_UNNAMED, /* "yes" or "no" */
    TG_OPTION_NULL,         /* "yes" or "no" */
    TG_OPTION_COLOR,        /* "yes" or "no" */
    TG_OPTION_WIDTH,        /* columns of a summary; "0" cuts nothing */
    TG_OPTION_EXPLAIN,      /* "yes" keeps what TG_FORMAT_EXPLAIN writes */
    TG_OPTION_LIVE,         /* "yes": the input is a log, fed as it is printed, and its lines are timed as they come */
    TG_OPTION_ENV,          /* adds one each time */
    TG_OPTION_ENV_PATTERN,
    TG_OPTION_EXPECT, /* reads the file at once */
    TG_OPTION_KNOWN,  /* likewise */
    TG_OPTION_BY,
    TG_OPTION_COLUMNS,
    TG_OPTION_MAX_BYTES,
    TG_OPTION_NUMERIC_ORDER, /* "yes": within a folder, 2.log is read before 10.log */
    TG_OPTION_ENCODING,
    TG_OPTION_JOBS, /* "1" unless it is set; "0" is every processor */
};

enum tg_severity { TG_SEVERITY_WARNING, TG_SEVERITY_ERROR };

/* `line` is 0 where none applies. `source` and `message` may hold any text of the input. */
typedef void tg_diagnostic_fn(void *user, enum tg_severity severity, const char *source, size_t line,
                              const char *message);

/* How the program that printed an input ended. */
enum tg_ending {
    TG_ENDING_UNKNOWN,
    TG_ENDING_INTERRUPTED, /* a run that is still open died with it */
    TG_ENDING_FAILED,      /* likewise; and if no run failed, one is added that says why */
};

/* Asked when an input has no more bytes. *reason is one line, such as "killed by SIGTERM", and is copied. */
typedef enum tg_ending tg_ending_fn(void *user, const char **reason);

tg_options *tg_options_new(void);
/* Copies `value`. After TG_ERROR_ARGUMENT, tg_options_problem says what is wrong with it. */
enum tg_error tg_options_set(tg_options *options, enum tg_option option, const char *value);
const char *tg_options_problem(const tg_options *options);
void tg_options_on_diagnostic(tg_options *options, tg_diagnostic_fn *callback, void *user);
void tg_options_on_ending(tg_options *options, tg_ending_fn *callback, void *user);
void tg_options_free(tg_options *options);

/* Reading */

/* A push parser for one uncompressed log or report. `options` must outlive it. */
tg_parser *tg_parser_new(const char *source, const tg_options *options);
/* After an error, further input is ignored and the same error is returned. */
enum tg_error tg_parser_feed(tg_parser *parser, const void *bytes, size_t size);
/* Ends the input, once. The caller frees *report, which is NULL after any error but TG_ERROR_INPUT. */
enum tg_error tg_parser_finish(tg_parser *parser, tg_report **report);
void tg_parser_free(tg_parser *parser);

/* Takes ownership of `report`. Any result but TG_OK stops the reading and is returned. */
typedef enum tg_error tg_report_fn(void *user, tg_report *report);
/* Stands in for read(2). */
typedef ptrdiff_t tg_read_fn(void *user, int descriptor, void *bytes, size_t size);

/* Reads a file, archive or folder ("-" is standard input) and hands over one report for each source in it. It goes on
 * past a bad file and returns the first error. `reader` may be NULL. */
enum tg_error tg_read_path(const char *path, const tg_options *options, tg_report_fn *receiver, tg_read_fn *reader,
                           void *user);
/* The same for several paths, which the jobs option then reads side by side. Callbacks come in order, on the calling
 * thread. Of a regular file that was read ahead, `reader` is asked for the first bytes only, and the ending not at all.
 */
enum tg_error tg_read_paths(const char *const *paths, size_t count, const tg_options *options, tg_report_fn *receiver,
                            tg_read_fn *reader, void *user);

/* The tree */

tg_report *tg_report_new(void);
/* Moves the runs of `other` to the end of `report`, and frees `other` whatever the result. */
enum tg_error tg_report_merge(tg_report *report, tg_report *other);
/* Keeps only the runs of the env option, and the tests that status, match and slowest select. Runs keep their states.
 */
enum tg_error tg_report_select(tg_report *report, const tg_options *options);
/* The worst verdict of its runs and logs. Of the options only the known failures count. */
enum tg_verdict tg_report_verdict(const tg_report *report, const tg_options *options);
size_t tg_report_run_count(const tg_report *report);
/* NULL past the last. */
const tg_run *tg_report_run(const tg_report *report, size_t index);
void tg_report_free(tg_report *report);

const char *tg_run_source(const tg_run *run);
/* "unittest", "pytest", or another runner's own name. */
const char *tg_run_runner(const tg_run *run);
/* These three are NULL when there is none. The note says why the run is not verified, or what failed besides tests. */
const char *tg_run_name(const tg_run *run);
const char *tg_run_env(const tg_run *run);
const char *tg_run_note(const tg_run *run);
/* Seconds, as the runner declared them; negative when unknown. */
double tg_run_duration(const tg_run *run);
/* One number of the closing line. Returns the runner's word for it and sets *count, or NULL past the last. */
const char *tg_run_declared(const tg_run *run, size_t index, size_t *count);
/* What failed besides tests, such as the import of a conftest, as an error that is not among the tests; or NULL. */
const tg_test *tg_run_failure(const tg_run *run);
enum tg_state tg_run_state(const tg_run *run);
/* Unless `reason` is NULL, sets it to one line on what is wrong besides red tests, or to NULL. */
enum tg_verdict tg_run_verdict(const tg_run *run, const tg_options *options, const char **reason);
/* Whether its verdict, with no failure known, is failed or unreadable. */
bool tg_run_failed(const tg_run *run);
size_t tg_run_unnamed(const tg_run *run);
size_t tg_run_test_count(const tg_run *run);
/* NULL past the last. */
const tg_test *tg_run_test(const tg_run *run, size_t index);

enum tg_text {
    TG_TEXT_ID,
    TG_TEXT_CLASSNAME,
    TG_TEXT_NAME,
    TG_TEXT_EXCEPTION,
    TG_TEXT_MESSAGE,
    TG_TEXT_DETAILS,
    TG_TEXT_OUTPUT,
    TG_TEXT_FILE,
    TG_TEXT_DESCRIPTION,
};

/* NULL when unknown; the id, classname and name are always known. */
const char *tg_test_text(const tg_test *test, enum tg_text which);
enum tg_status tg_test_status(const tg_test *test);
/* Seconds; negative when unknown. */
double tg_test_duration(const tg_test *test);
/* The 1-based line of the log. */
size_t tg_test_line(const tg_test *test);
/* The 1-based line of TG_TEXT_FILE; 0 when unknown. */
size_t tg_test_file_line(const tg_test *test);
/* The earlier attempts of a test that was rerun, oldest first. NULL past the last. */
const tg_test *tg_test_retry(const tg_test *test, size_t index);

/* Writing. Each function flushes the stream and leaves it open. */

enum tg_format {
    TG_FORMAT_JUNIT,
    TG_FORMAT_CSV,
    TG_FORMAT_JSONL,
    TG_FORMAT_SUMMARY,
    TG_FORMAT_IDS,
    TG_FORMAT_MARKDOWN,
    TG_FORMAT_HTML,
    TG_FORMAT_CTRF,
    TG_FORMAT_GITHUB,
    TG_FORMAT_EXPLAIN,
    TG_FORMAT_BRIEF,
    TG_FORMAT_DESELECT,
};

/* Names the function that would write: tg_report_write, tg_report_write_more, tg_diff_write, tg_history_write,
 * tg_triage_write. */
enum tg_use { TG_USE_REPORT, TG_USE_MORE, TG_USE_DIFF, TG_USE_HISTORY, TG_USE_TRIAGE };

/* Finds a format by its name ("junit") or by a file extension with its dot (".xml"). */
bool tg_format_find(const char *name, enum tg_format *format);
bool tg_format_supports(enum tg_format format, enum tg_use use);

enum tg_error tg_report_write(const tg_report *report, enum tg_format format, FILE *stream, const tg_options *options);
/* Adds a further report to what tg_report_write began. */
enum tg_error tg_report_write_more(const tg_report *report, enum tg_format format, FILE *stream,
                                   const tg_options *options);

/* Returns the stream for the next file, or NULL with errno set. The previous stream is finished by then. */
typedef FILE *tg_stream_fn(void *user);
/* Writes one or more JUnit files of at most `most` testcases each. */
enum tg_error tg_report_write_split(const tg_report *report, size_t most, tg_stream_fn *next, void *user,
                                    const tg_options *options);

/* Triage: the verdict of --check, the grades of the expect option, and the rows of the by option */

/* `options` must outlive it, and from now on only their color and width may change. */
tg_triage *tg_triage_new(const tg_options *options);
/* Pass whole reports, before any selection. Nothing of `report` is kept, so it may be freed at once. */
enum tg_error tg_triage_add(tg_triage *triage, const tg_report *report);
/* Ends the input. The first call gives the warnings that concern all reports together. */
enum tg_error tg_triage_finish(tg_triage *triage, enum tg_verdict *verdict);
/* After tg_triage_finish, writes the rows of the by option; if that is "test", the grades of the expect option.
 * With neither, the result is TG_ERROR_ARGUMENT. */
enum tg_error tg_triage_write(const tg_triage *triage, enum tg_format format, FILE *stream);
void tg_triage_free(tg_triage *triage);

/* Across runs */

/* Writes what changed. Pass whole reports: the selection options apply to the changes, and never to *regression. */
enum tg_error tg_diff_write(const tg_report *before, const tg_report *after, enum tg_format format, FILE *stream,
                            const tg_options *options, bool *regression);

/* Failed for a regression; unknown if a new run or log is in doubt or a log is missing; empty without a new run. */
enum tg_error tg_diff_verdict(const tg_report *before, const tg_report *after, const tg_options *options,
                              enum tg_verdict *verdict);

tg_history *tg_history_new(void);
/* Add reports oldest first, unless each has a number as its "build" property. Nothing of `report` is kept, so it may be
 * freed at once. */
enum tg_error tg_history_add(tg_history *history, const tg_report *report);
/* The selection options apply to the tests written. */
enum tg_error tg_history_write(tg_history *history, enum tg_format format, FILE *stream, const tg_options *options);
void tg_history_free(tg_history *history);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif

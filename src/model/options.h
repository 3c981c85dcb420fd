/* The settings that every stage may read, and the way back to the caller for diagnostics. */
#ifndef MODEL_OPTIONS_H
#define MODEL_OPTIONS_H

#include "base/buffer.h"
#include "model/arena.h"
#include "model/columns.h"
#include "testglean.h"

enum capture { CAPTURE_FAILED, CAPTURE_ALL, CAPTURE_NONE };
enum junit_family { JUNIT_XUNIT2, JUNIT_XUNIT1 };

/* In tg_options.statuses, beside a bit for each enum tg_status. */
enum { SELECT_FLAKY = 1 << 8 };

struct property {
    const char *key;
    const char *value;
    struct property *next;
};

struct env_name {
    const char *name;
    struct env_name *next;
};

struct tg_options {
    enum capture capture;
    const char *strip_prefix; /* a valid pattern, or NULL */
    const char *encoding;     /* a known one, or NULL for UTF-8 */
    size_t jobs;              /* 0 for every processor */
    uint64_t max_input;
    size_t max_output;
    const char *env_pattern; /* a valid pattern with a group "env", or NULL */
    bool explain;
    bool live;
    bool numeric_order;

    unsigned statuses;     /* 0 selects all */
    const char *match;     /* a valid pattern, or NULL */
    size_t slowest;        /* 0 selects all */
    struct env_name *envs; /* NULL selects all */

    struct known_list *known;       /* or NULL */
    struct expected_list *expected; /* or NULL */
    enum row_kind by;
    const char *columns; /* a list with commas, of keys that some kind of row has; or NULL */
    size_t max_bytes;    /* 0 for no limit */

    enum junit_family junit_family;
    const char *suite_name; /* or NULL */
    const char *prefix;     /* or NULL */
    struct property *properties;
    bool fill_unnamed;
    bool null;
    bool color;
    size_t width; /* 0 for no limit */

    tg_diagnostic_fn *on_diagnostic;
    void *diagnostic_user;
    tg_ending_fn *on_ending; /* or NULL */
    void *ending_user;
    struct arena arena;
    struct buffer problem; /* terminated */
};

/* `options` itself, or the defaults for NULL. */
const tg_options *options_or_defaults(const tg_options *options);

/* Whether the options leave tests out of the report. Unnamed tests cannot be selected, so they are left out too. */
static inline bool options_select_tests(const tg_options *options)
{
    return options->statuses || options->match || options->slowest;
}

void diagnose(const tg_options *options, enum tg_severity severity, const char *source, size_t line, const char *format,
              ...) __attribute__((format(printf, 5, 6)));

#endif

/* The command line. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "cli/output.h"
#include "testglean.h"

#include <stdint.h>

enum exit_status { EXIT_FINE, EXIT_TESTS_FAILED, EXIT_TROUBLE, EXIT_NO_RUN, EXIT_NOT_VERIFIED };

enum command { COMMAND_CONVERT, COMMAND_DIFF, COMMAND_HISTORY, COMMAND_HELP, COMMAND_VERSION };

struct arguments {
    enum command command;
    tg_options *options;
    const char *const *inputs;
    size_t input_count;
    struct output *outputs;
    size_t output_count;
    size_t split;   /* 0 for one file */
    const char *by; /* as given, or NULL */
    char **exec;    /* the command and its arguments, ended by NULL; or NULL */
    double timeout; /* seconds; 0 for none */
    const char *timeout_text;
    size_t reruns;
    enum color_choice color;
    bool no_record;
    bool tee;              /* with --exec, unless --no-tee is given */
    bool copies_to_stderr; /* with --exec, since a report takes standard output */
    bool check;
    bool strict;
    bool allow_empty;
    bool quiet;
    uint64_t library_options; /* a bit for each enum tg_option that was given */
};

static inline bool arguments_has(const struct arguments *arguments, enum tg_option option)
{
    return arguments->library_options >> option & 1;
}

/* False, after saying why, on bad usage. Free the arguments either way. */
bool arguments_parse(struct arguments *arguments, int argc, char **argv);

void arguments_free(struct arguments *arguments);

#endif

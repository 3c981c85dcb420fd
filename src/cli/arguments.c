#include "cli/arguments.h"

#include "cli/console.h"

#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

/* An option that the library takes as it stands is LIBRARY plus its enum tg_option. */
enum { TEE = 256, CHECK, STRICT, ALLOW_EMPTY, SPLIT, COLOR, VERSION, LIBRARY };

static const char short_options[] = ":f:o:p:s0qh";
static const struct option long_options[] = {
    {"format", required_argument, NULL, 'f'},
    {"output", required_argument, NULL, 'o'},
    {"summary", no_argument, NULL, 's'},
    {"tee", no_argument, NULL, TEE},
    {"check", no_argument, NULL, CHECK},
    {"strict", no_argument, NULL, STRICT},
    {"allow-empty", no_argument, NULL, ALLOW_EMPTY},
    {"status", required_argument, NULL, LIBRARY + TG_OPTION_STATUS},
    {"match", required_argument, NULL, LIBRARY + TG_OPTION_MATCH},
    {"slowest", required_argument, NULL, LIBRARY + TG_OPTION_SLOWEST},
    {"null", no_argument, NULL, LIBRARY + TG_OPTION_NULL},
    {"capture", required_argument, NULL, LIBRARY + TG_OPTION_CAPTURE},
    {"junit-family", required_argument, NULL, LIBRARY + TG_OPTION_JUNIT_FAMILY},
    {"suite-name", required_argument, NULL, LIBRARY + TG_OPTION_SUITE_NAME},
    {"prefix", required_argument, NULL, LIBRARY + TG_OPTION_PREFIX},
    {"property", required_argument, NULL, LIBRARY + TG_OPTION_PROPERTY},
    {"split", required_argument, NULL, SPLIT},
    {"fill-unnamed", no_argument, NULL, LIBRARY + TG_OPTION_FILL_UNNAMED},
    {"strip-prefix", required_argument, NULL, LIBRARY + TG_OPTION_STRIP_PREFIX},
    {"max-input", required_argument, NULL, LIBRARY + TG_OPTION_MAX_INPUT},
    {"max-output", required_argument, NULL, LIBRARY + TG_OPTION_MAX_OUTPUT},
    {"explain", no_argument, NULL, LIBRARY + TG_OPTION_EXPLAIN},
    {"env", required_argument, NULL, LIBRARY + TG_OPTION_ENV},
    {"env-pattern", required_argument, NULL, LIBRARY + TG_OPTION_ENV_PATTERN},
    {"expect", required_argument, NULL, LIBRARY + TG_OPTION_EXPECT},
    {"known", required_argument, NULL, LIBRARY + TG_OPTION_KNOWN},
    {"by", required_argument, NULL, LIBRARY + TG_OPTION_BY},
    {"columns", required_argument, NULL, LIBRARY + TG_OPTION_COLUMNS},
    {"max-bytes", required_argument, NULL, LIBRARY + TG_OPTION_MAX_BYTES},
    {"color", required_argument, NULL, COLOR},
    {"quiet", no_argument, NULL, 'q'},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, VERSION},
    {NULL, 0, NULL, 0},
};

/* What can be settled only after the last option. */
struct draft {
    const char *format; /* of -f, or NULL */
    bool summary;
};

static const char *name_of(int code)
{
    const struct option *option = long_options;
    while (option->name && option->val != code)
        option++;
    return option->name;
}

static bool reject_value(int code, const char *value, const char *problem)
{
    console_usage_error("--%s '%s': %s", name_of(code), value, problem);
    return false;
}

static bool find_format(const char *name, enum tg_format *format)
{
    return name[0] != '.' && tg_format_find(name, format);
}

static bool set_in_library(struct arguments *arguments, int code, const char *value)
{
    const enum tg_error error =
        tg_options_set(arguments->options, (enum tg_option)(code - LIBRARY), value ? value : "yes");
    arguments->library_options |= UINT64_C(1) << (code - LIBRARY);
    return error == TG_OK ||
           reject_value(code, value ? value : "",
                        error == TG_ERROR_MEMORY ? "out of memory" : tg_options_problem(arguments->options));
}

static bool set_split(struct arguments *arguments, const char *value)
{
    char *end = NULL;
    errno = 0;
    const long count = strtol(value, &end, 10);
    arguments->split = (size_t)count;
    return (count > 0 && !*end && !errno) || reject_value(SPLIT, value, "expected a positive whole number");
}

static bool set_color(struct arguments *arguments, const char *value)
{
    static const char *const names[] = {[COLOR_AUTO] = "auto", [COLOR_ALWAYS] = "always", [COLOR_NEVER] = "never"};
    for (enum color_choice choice = COLOR_AUTO; choice <= COLOR_NEVER; choice++) {
        if (strcmp(value, names[choice]) == 0) {
            arguments->color = choice;
            return true;
        }
    }
    return reject_value(COLOR, value, "expected auto, always or never");
}

static bool take_option(struct arguments *arguments, struct draft *draft, int code, const char *value)
{
    enum tg_format format = TG_FORMAT_JUNIT;
    code = code == 'p' ? LIBRARY + TG_OPTION_PROPERTY : code == '0' ? LIBRARY + TG_OPTION_NULL : code;
    arguments->tee |= code == TEE;
    arguments->check |= code == CHECK;
    arguments->strict |= code == STRICT;
    arguments->allow_empty |= code == ALLOW_EMPTY;
    arguments->quiet |= code == 'q';
    draft->summary |= code == 's';
    switch (code) {
    case 'f':
        draft->format = value;
        return find_format(value, &format) ||
               reject_value(code, value, "expected junit, csv, jsonl, summary, ids, markdown, html, ctrf or github");
    case 'o':
        arguments->outputs[arguments->output_count++].path = value;
        return true;
    case SPLIT:
        return set_split(arguments, value);
    case COLOR:
        return set_color(arguments, value);
    default:
        return code < LIBRARY || set_in_library(arguments, code, value);
    }
}

static void reject_option(int code, const char *word)
{
    const bool is_long = strncmp(word, "--", 2) == 0 && (!optopt || name_of(optopt));
    if (code == ':')
        console_usage_error("option '%s' needs a value", word);
    else if (is_long && optopt)
        console_usage_error("option '--%s' takes no value", name_of(optopt));
    else if (is_long)
        console_usage_error("unknown or ambiguous option '%s'", word);
    else
        console_usage_error("unknown option '-%c'", optopt);
}

/* The format comes from the prefix, else from -f, else from the extension. */
static bool settle_output(const struct arguments *arguments, const struct draft *draft, struct output *output)
{
    static const enum tg_use uses[] = {
        [COMMAND_CONVERT] = TG_USE_REPORT, [COMMAND_DIFF] = TG_USE_DIFF, [COMMAND_HISTORY] = TG_USE_HISTORY};
    char prefix[16] = "";
    const size_t length = strcspn(output->path, ":");
    if (length < sizeof prefix && output->path[length])
        memcpy(prefix, output->path, length);
    const char *const extension = strrchr(output->path, '.');
    const char *chosen = NULL;
    output->format = arguments->command == COMMAND_CONVERT ? TG_FORMAT_JUNIT : TG_FORMAT_SUMMARY;
    if (find_format(prefix, &output->format)) {
        output->path += length + 1;
        chosen = prefix;
    } else {
        chosen = draft->format ? draft->format : extension;
        tg_format_find(chosen, &output->format);
    }

    if (!*output->path)
        console_usage_error("--output needs a file name, or - for standard output");
    else if (!tg_format_supports(output->format, uses[arguments->command]))
        console_usage_error("%s cannot write the format '%s'", arguments->command == COMMAND_DIFF ? "diff" : "history",
                            chosen);
    else
        return true;
    return false;
}

/* Only what a person or a CI runner reads can share standard output with the log. */
static bool has_its_place_alone(const struct arguments *arguments, size_t index)
{
    const struct output *output = &arguments->outputs[index];
    const bool is_shared = strcmp(output->path, "-") == 0 || strncmp(output->path, "/dev/", 5) == 0;
    bool clashes = arguments->tee && strcmp(output->path, "-") == 0 && output->format != TG_FORMAT_SUMMARY &&
                   output->format != TG_FORMAT_GITHUB;
    for (size_t i = 0; i < index && !is_shared; i++)
        clashes |= strcmp(arguments->outputs[i].path, output->path) == 0;
    if (clashes)
        console_usage_error("two outputs would go to '%s'; give each a file of its own", output->path);
    return !clashes;
}

static bool is_regular_or_new(const char *path)
{
    struct stat status;
    return strcmp(path, "-") != 0 && strncmp(path, "/dev/std", 8) != 0 &&
           (stat(path, &status) != 0 || S_ISREG(status.st_mode));
}

static bool check_split(const struct arguments *arguments)
{
    bool has_junit = false;
    bool are_files = true;
    for (size_t i = 0; i < arguments->output_count; i++) {
        const struct output *output = &arguments->outputs[i];
        has_junit |= output->format == TG_FORMAT_JUNIT;
        are_files &= output->format != TG_FORMAT_JUNIT || is_regular_or_new(output->path);
    }
    if (!arguments->split || (has_junit && are_files))
        return true;
    console_usage_error("--split writes numbered JUnit files, and needs their name: -o report.xml");
    return false;
}

static bool settle_outputs(struct arguments *arguments, const struct draft *draft)
{
    if (arguments->tee && !arguments->output_count) {
        console_usage_error("--tee takes standard output, so the report needs a file: -o report.xml");
        return false;
    }
    if (!arguments->output_count)
        arguments->outputs[arguments->output_count++].path =
            arguments_has(arguments, TG_OPTION_EXPLAIN) ? "explain:-" : "-";
    for (size_t i = 0; i < arguments->output_count; i++)
        if (!settle_output(arguments, draft, &arguments->outputs[i]) || !has_its_place_alone(arguments, i))
            return false;
    if (draft->summary)
        arguments->outputs[arguments->output_count++] =
            (struct output){.path = "standard error", .format = TG_FORMAT_SUMMARY, .stream = stderr};
    return check_split(arguments);
}

static bool settle_inputs(struct arguments *arguments, char **operands, size_t count, bool are_all_files)
{
    static const char *const standard_input[] = {"-"};
    if (count && !are_all_files && strcmp(operands[0], "diff") == 0)
        arguments->command = COMMAND_DIFF;
    else if (count && !are_all_files && strcmp(operands[0], "history") == 0)
        arguments->command = COMMAND_HISTORY;
    const size_t skipped = arguments->command != COMMAND_CONVERT;
    arguments->inputs = count > skipped ? (const char *const *)operands + skipped : standard_input;
    arguments->input_count = count > skipped ? count - skipped : 1;

    if (arguments->command != COMMAND_DIFF)
        return true;
    if (count != 3)
        console_usage_error("diff takes two inputs: OLD NEW");
    else if (strcmp(operands[1], "-") == 0 && strcmp(operands[2], "-") == 0)
        console_usage_error("only one side of a diff can be standard input");
    else
        return true;
    return false;
}

/* After "--", a first operand called diff is a file. */
static bool has_operand_after_dashes(int argc, char *const *argv)
{
    for (int i = 1; i + 1 < argc; i++) {
        if (strcmp(argv[i], "diff") == 0 || strcmp(argv[i], "history") == 0)
            return false;
        if (strcmp(argv[i], "--") == 0)
            return true;
    }
    return false;
}

bool arguments_parse(struct arguments *arguments, int argc, char **argv)
{
    *arguments =
        (struct arguments){.options = tg_options_new(), .outputs = calloc((size_t)argc + 2, sizeof(struct output))};
    if (!arguments->options || !arguments->outputs) {
        console_error(NULL, "out of memory");
        return false;
    }
    const bool are_all_files = has_operand_after_dashes(argc, argv);
    struct draft draft = {0};
    opterr = 0;
    for (int code; (code = getopt_long(argc, argv, short_options, long_options, NULL)) != -1;) {
        if (code == 'h' || code == VERSION) {
            arguments->command = code == 'h' ? COMMAND_HELP : COMMAND_VERSION;
            return true;
        }
        if (code == '?' || code == ':') {
            reject_option(code, argv[optind - 1]);
            return false;
        }
        if (!take_option(arguments, &draft, code, optarg))
            return false;
    }
    return settle_inputs(arguments, argv + optind, (size_t)(argc - optind), are_all_files) &&
           settle_outputs(arguments, &draft);
}

void arguments_free(struct arguments *arguments)
{
    tg_options_free(arguments->options);
    free(arguments->outputs);
}

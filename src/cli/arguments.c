#include "cli/arguments.h"

#include "cli/console.h"

#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

/* An option that the library takes as it stands is LIBRARY plus its enum tg_option. */
enum {
    TEE = 256,
    NO_TEE,
    EXEC,
    TIMEOUT,
    RERUN,
    NO_RECORD,
    CHECK,
    STRICT,
    ALLOW_EMPTY,
    NO_FILL_UNNAMED,
    SPLIT,
    COLOR,
    VERSION,
    LIBRARY
};

static const char short_options[] = ":f:j:o:p:s0qh";
static const struct option long_options[] = {
    {"format", required_argument, NULL, 'f'},
    {"output", required_argument, NULL, 'o'},
    {"summary", no_argument, NULL, 's'},
    {"tee", no_argument, NULL, TEE},
    {"no-tee", no_argument, NULL, NO_TEE},
    {"exec", required_argument, NULL, EXEC},
    {"timeout", required_argument, NULL, TIMEOUT},
    {"rerun", required_argument, NULL, RERUN},
    {"no-record", no_argument, NULL, NO_RECORD},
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
    {"no-fill-unnamed", no_argument, NULL, NO_FILL_UNNAMED},
    {"strip-prefix", required_argument, NULL, LIBRARY + TG_OPTION_STRIP_PREFIX},
    {"encoding", required_argument, NULL, LIBRARY + TG_OPTION_ENCODING},
    {"jobs", required_argument, NULL, LIBRARY + TG_OPTION_JOBS},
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
    bool no_tee;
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

/* For an option that follows from others. */
static bool turn_on(const struct arguments *arguments, enum tg_option option)
{
    return tg_options_set(arguments->options, option, "yes") == TG_OK;
}

static bool set_count(size_t *setting, int code, const char *value)
{
    char *end = NULL;
    errno = 0;
    const long count = strtol(value, &end, 10);
    *setting = (size_t)count;
    return (count > 0 && !*end && !errno) || reject_value(code, value, "expected a positive whole number");
}

static bool set_timeout(struct arguments *arguments, const char *value)
{
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"", 1}, {"s", 1}, {"m", 60}, {"h", 3600}, {"d", 86400}};
    char *unit = NULL;
    const double count = strtod(value, &unit);
    arguments->timeout_text = value;
    for (size_t i = 0; unit == value + strspn(value, "0123456789.") && i < sizeof units / sizeof *units; i++) {
        arguments->timeout = count * units[i].seconds;
        if (count > 0 && strcmp(unit, units[i].name) == 0)
            return true;
    }
    return reject_value(TIMEOUT, value, "expected a duration such as 90, 90s, 20m or 1.5h");
}

/* `first` is the option's own value, and `rest` all that follows it, which getopt may yet move about. */
static bool set_exec(struct arguments *arguments, char *first, char *const *rest, size_t count)
{
    arguments->exec = (char **)calloc(count + 2, sizeof *arguments->exec);
    if (!arguments->exec) {
        console_error(NULL, "out of memory");
        return false;
    }
    const bool has_dashes = strcmp(first, "--") == 0;
    arguments->exec[0] = has_dashes ? NULL : first;
    memcpy((void *)(arguments->exec + !has_dashes), (const void *)rest, count * sizeof *rest);
    if (arguments->exec[0] && (has_dashes || first[0] != '-'))
        return true;
    console_usage_error("--exec takes the rest of the line as a command, so testglean's own options go before it");
    return false;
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
    code = code == 'j' ? LIBRARY + TG_OPTION_JOBS : code;
    code = code == 'p' ? LIBRARY + TG_OPTION_PROPERTY : code == '0' ? LIBRARY + TG_OPTION_NULL : code;
    if (code == TEE || code == NO_TEE) {
        arguments->tee = code == TEE;
        draft->no_tee = code == NO_TEE;
    }
    arguments->no_record |= code == NO_RECORD;
    arguments->check |= code == CHECK;
    arguments->strict |= code == STRICT;
    arguments->allow_empty |= code == ALLOW_EMPTY;
    arguments->quiet |= code == 'q';
    draft->summary |= code == 's';
    if (code == LIBRARY + TG_OPTION_BY)
        arguments->by = value;
    switch (code) {
    case 'f':
        draft->format = value;
        return find_format(value, &format) || reject_value(code, value,
                                                           "expected junit, csv, jsonl, summary, brief, ids, deselect, "
                                                           "markdown, html, ctrf, github or explain");
    case 'o':
        arguments->outputs[arguments->output_count++].path = value;
        return true;
    case NO_FILL_UNNAMED:
        return set_in_library(arguments, LIBRARY + TG_OPTION_FILL_UNNAMED, "no");
    case SPLIT:
        return set_count(&arguments->split, code, value);
    case RERUN:
        arguments->reruns = 0;
        return strcmp(value, "0") == 0 || set_count(&arguments->reruns, code, value);
    case TIMEOUT:
        return set_timeout(arguments, value);
    case COLOR:
        return set_color(arguments, value);
    default:
        return code < LIBRARY || set_in_library(arguments, code, value);
    }
}

static void reject_option(int code, const char *word)
{
    const bool is_long = strncmp(word, "--", 2) == 0;
    if (is_long && strchr(word, '=') && optopt && name_of(optopt))
        console_usage_error("option '--%s' takes no value", name_of(optopt));
    else if (code == ':')
        console_usage_error("option '%s' needs a value", word);
    else if (is_long)
        console_usage_error("unknown or ambiguous option '%s'", word);
    else
        console_usage_error("unknown option '-%c'", optopt);
}

static const char *command_name(const struct arguments *arguments)
{
    return arguments->command == COMMAND_DIFF ? "diff" : "history";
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
        console_usage_error("%s cannot write the format '%s'", command_name(arguments), chosen);
    else
        return true;
    return false;
}

/* Only what a person or a CI runner reads can share standard output with the log. */
static bool can_follow_log(enum tg_format format)
{
    return format == TG_FORMAT_SUMMARY || format == TG_FORMAT_BRIEF || format == TG_FORMAT_GITHUB;
}

static bool takes_stdout(const struct output *output)
{
    return (strcmp(output->path, "-") == 0 || strcmp(output->path, "/dev/stdout") == 0) &&
           !can_follow_log(output->format);
}

static bool has_its_place_alone(const struct arguments *arguments, size_t index)
{
    const struct output *output = &arguments->outputs[index];
    const bool is_shared = strcmp(output->path, "-") == 0 || strncmp(output->path, "/dev/", 5) == 0;
    bool clashes = arguments->tee && !arguments->exec && strcmp(output->path, "-") == 0 && takes_stdout(output);
    for (size_t i = 0; i < index && (!is_shared || output->format == TG_FORMAT_EXPLAIN); i++)
        clashes |= strcmp(arguments->outputs[i].path, output->path) == 0;
    if (clashes)
        console_usage_error("two outputs would go to '%s'; give each a file of its own", output->path);
    return !clashes;
}

static bool check_split(const struct arguments *arguments)
{
    bool has_junit = false;
    bool are_files = true;
    for (size_t i = 0; i < arguments->output_count; i++) {
        const struct output *output = &arguments->outputs[i];
        has_junit |= output->is_split;
        are_files &= !output->is_split || output_is_regular_or_new(output->path);
    }
    if (!arguments->split || (has_junit && are_files))
        return true;
    console_usage_error("--split writes numbered JUnit files, and needs their name: -o report.xml");
    return false;
}

static void add_default_output(struct arguments *arguments, const struct draft *draft)
{
    const bool shows_only_a_summary = arguments->exec && !draft->format;
    const char *path = NULL;
    if (arguments_has(arguments, TG_OPTION_EXPLAIN))
        path = "explain:-";
    else if (!arguments->output_count && !(shows_only_a_summary && draft->summary))
        path = shows_only_a_summary ? "summary:-" : "-";
    if (path)
        arguments->outputs[arguments->output_count++].path = path;
}

static bool settle_outputs(struct arguments *arguments, const struct draft *draft)
{
    if (arguments->tee && !arguments->exec && !arguments->output_count) {
        console_usage_error("--tee takes standard output, so the report needs a file: -o report.xml");
        return false;
    }
    add_default_output(arguments, draft);
    bool explains = false;
    for (size_t i = 0; i < arguments->output_count; i++) {
        struct output *output = &arguments->outputs[i];
        if (!settle_output(arguments, draft, output) || !has_its_place_alone(arguments, i))
            return false;
        output->is_split = arguments->split && output->format == TG_FORMAT_JUNIT;
        arguments->copies_to_stderr |= arguments->exec && takes_stdout(output);
        explains |= output->format == TG_FORMAT_EXPLAIN;
    }
    if (draft->summary)
        arguments->outputs[arguments->output_count++] =
            (struct output){.path = "standard error", .format = TG_FORMAT_SUMMARY, .stream = stderr};
    return check_split(arguments) && (!explains || turn_on(arguments, TG_OPTION_EXPLAIN));
}

static bool settle_comparison(const struct arguments *arguments)
{
    static const enum tg_option unsuited[] = {TG_OPTION_EXPLAIN, TG_OPTION_EXPECT, TG_OPTION_KNOWN, TG_OPTION_BY,
                                              TG_OPTION_COLUMNS};
    for (size_t i = 0; arguments->command != COMMAND_CONVERT && i < sizeof unsuited / sizeof *unsuited; i++) {
        if (arguments_has(arguments, unsuited[i]) &&
            (unsuited[i] != TG_OPTION_KNOWN || arguments->command != COMMAND_DIFF)) {
            console_usage_error("%s does not take --%s", command_name(arguments), name_of(LIBRARY + (int)unsuited[i]));
            return false;
        }
    }
    return arguments->command != COMMAND_HISTORY || turn_on(arguments, TG_OPTION_NUMERIC_ORDER);
}

static bool settle_exec(struct arguments *arguments, const struct draft *draft, char *const *operands, size_t count)
{
    if (!arguments->exec) {
        if (arguments->timeout_text)
            console_usage_error("--timeout needs a command to stop: --timeout 20m --exec pytest");
        else if (arguments->reruns || arguments->no_record)
            console_usage_error("--%s needs a command to run: --exec pytest",
                                name_of(arguments->reruns ? RERUN : NO_RECORD));
        return !arguments->timeout_text && !arguments->reruns && !arguments->no_record;
    }
    if (arguments->reruns && arguments->no_record) {
        console_usage_error("--rerun selects tests through the recorder, so it cannot go with --no-record");
        return false;
    }
    if (count) {
        console_usage_error("--exec reads only what its command prints, so '%s' cannot stand before it", operands[0]);
        return false;
    }
    arguments->tee = !draft->no_tee;
    /* Unless it is asked to judge, testglean leaves the status to the command. */
    arguments->allow_empty |= !arguments->check && !arguments->strict;
    return turn_on(arguments, TG_OPTION_LIVE);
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

bool arguments_parse(struct arguments *arguments, int argc, char **argv)
{
    *arguments =
        (struct arguments){.options = tg_options_new(), .outputs = calloc((size_t)argc + 2, sizeof(struct output))};
    if (!arguments->options || !arguments->outputs) {
        console_error(NULL, "out of memory");
        return false;
    }
    char **const operands = argv + 1; /* over the words that have been read */
    size_t count = 0;
    struct draft draft = {0};
    opterr = 0;
    /* getopt_long is shown only the options, since C libraries differ in what they do with operands. */
    while (optind < argc && strcmp(argv[optind], "--") != 0) {
        const char *const word = argv[optind];
        if (word[0] != '-' || !word[1]) {
            operands[count++] = argv[optind++];
            continue;
        }
        const int code = getopt_long(argc, argv, short_options, long_options, NULL);
        if (code == 'h' || code == VERSION) {
            arguments->command = code == 'h' ? COMMAND_HELP : COMMAND_VERSION;
            return true;
        }
        if (code == '?' || code == ':') {
            reject_option(code, word);
            return false;
        }
        if (code == EXEC) {
            if (!set_exec(arguments, optarg, argv + optind, (size_t)(argc - optind)))
                return false;
            argc = optind;
        } else if (!take_option(arguments, &draft, code, optarg)) {
            return false;
        }
    }
    /* After "--", a first operand called diff is a file. */
    const bool are_all_files = !count;
    for (int i = optind + 1; i < argc; i++)
        operands[count++] = argv[i];
    return settle_exec(arguments, &draft, operands, count) &&
           settle_inputs(arguments, operands, count, are_all_files) && settle_comparison(arguments) &&
           settle_outputs(arguments, &draft);
}

void arguments_free(struct arguments *arguments)
{
    tg_options_free(arguments->options);
    for (size_t i = 0; i < arguments->output_count; i++)
        old_parts_free(&arguments->outputs[i].old_parts);
    free(arguments->outputs);
    free((void *)arguments->exec);
}

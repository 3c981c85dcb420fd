/* What the events have said of one run so far. Much of it is ambiguous until the run ends; finish.h then decides. */
#ifndef ASSEMBLE_OPEN_RUN_H
#define ASSEMBLE_OPEN_RUN_H

#include "assemble/assembly.h"
#include "assemble/clock.h"
#include "assemble/execution.h"
#include "assemble/explanation.h"
#include "base/table.h"
#include "runners/parser.h"

enum section_kind { SECTION_FAILURE, SECTION_PASS, SECTION_ERROR, SECTION_RETRY, SECTION_KIND_COUNT };

/* The text under one heading of the report. */
struct section {
    const char *heading;
    const char *key;      /* what it is matched by: its test's id, or the title that the parser makes of that */
    const char *title;    /* the same without a subtest's description, as it was printed */
    struct tg_test *test; /* has the id, where the heading gives one; else NULL */
    struct buffer details;
    struct buffer output; /* within --max-output, and empty if --capture does not want it */
    size_t line;
    size_t execution; /* NOT_FOUND until it is matched */
    size_t next;      /* of the same execution, once all are matched */
    unsigned traits;
    enum tg_status status;
    enum section_kind kind;
    bool has_output;
    bool is_quoted; /* part of the section before it, whose text quotes another run */
};

/* A line of the report about one test: of the summary, or of the slowest. */
struct summary_line {
    const char *id;
    const char *exception;
    const char *message;
    const char *text; /* those two as they were printed */
    size_t line;
    size_t count;
    double duration; /* negative when unknown */
    enum event_kind kind;
    enum confidence confidence;
    enum tg_status status;
    unsigned traits;
};

struct file_dots {
    const char *file;
    size_t statuses[STATUS_COUNT];
};

/* The progress of a run that does not name its tests. */
struct dots {
    size_t statuses[STATUS_COUNT];
    size_t line; /* of the latest */
    struct file_dots *files;
    size_t file_count;
    size_t file_capacity;
    bool are_mixed; /* with other text, so that they cannot be counted */
    bool are_cut;   /* the log ends within them */
    bool show_failure;
};

static inline size_t dots_total(const struct dots *dots)
{
    size_t total = 0;
    for (size_t status = 0; status < STATUS_COUNT; status++)
        total += dots->statuses[status];
    return total;
}

/* The progress lines. */
struct progress {
    enum { STYLE_UNKNOWN, STYLE_DOTS, STYLE_VERBOSE } style;
    size_t current;    /* the execution that lines without a name belong to, or NOT_FOUND */
    size_t named;      /* the latest that is surely a test or a fixture, or NOT_FOUND */
    size_t unanswered; /* an earlier one that never got a result, or NOT_FOUND */
    size_t last_line;
    size_t first_bad_line; /* of a convincing result */
    size_t first_percent;
    size_t percent;       /* of the latest marker, or NOT_FOUND */
    struct clip output;   /* of the current test */
    struct clip after;    /* since its latest result, for a family that tells the two apart */
    size_t output_held;   /* bytes, for tests that have probably passed */
    bool is_continued;    /* the latest name was that of the current test again */
    bool is_result_named; /* the next result is on the line of that name */
    bool takes_reason;    /* the latest result's reason became its test's message */
    bool ends_unsure;     /* the log stops straight after what may be the start of a longer word */

    /* For a family whose runs have no header. */
    size_t tests;                    /* executions that the closing line would count, doubtful ones aside */
    size_t doubtful;                 /* executions of that kind at the end */
    struct arena doubtful_memory[2]; /* theirs: the latest, and those before */
    size_t leading_skips;            /* nameless ones before the first test */
    size_t leading_bad_words;        /* likewise, what could be a fixture's bad result */
    size_t copy_end;                 /* how many executions there were when output was last copied; 0 if it was not */
    size_t split_at;                 /* how many came before the latest run that was split off; 0 if none was */
    bool starts_in_copy;
    bool ends_in_result; /* no output stands between the last result and the report */
    bool is_timed;       /* each result has a duration, and only a test's last is printed */
};

struct open_run {
    struct assembly *assembly;
    const struct parser *parser;
    const struct family *family;
    const struct runner *runner;
    enum { RUN_NOT_OPEN, RUN_IN_PROGRESS, RUN_IN_REPORT } phase;
    unsigned traits;
    size_t line;
    size_t report_line; /* 0 before the report */
    size_t alive_line;  /* the latest that surely was this run's */
    const char *name;
    const char *env;
    const char *root;
    struct run_clock clock;

    size_t selected;                /* tests to be run, or NOT_FOUND */
    size_t collected[STATUS_COUNT]; /* files that were skipped or failed to import */
    size_t subtests[STATUS_COUNT];
    size_t retries;
    struct dots dots;
    struct progress progress;

    struct execution *executions;
    size_t execution_count;
    size_t execution_capacity;
    size_t from_progress; /* how many of them the progress lines named; set when the run ends */
    struct table by_id;   /* the latest execution of each id, among the first `indexed` */
    size_t indexed;

    struct section *sections;
    size_t section_count;
    size_t section_capacity;
    struct open_section {
        enum { TEXT_NOWHERE, TEXT_DETAILS, TEXT_OUTPUT } place;
        struct clip details;
        struct clip output;
        size_t first_alike; /* of the latest sections, which are all on one test */
        size_t next_to_thin;
        size_t held;    /* bytes of their details */
        size_t longest; /* the one that has their output */
    } section;
    size_t bad_sections[SECTION_KIND_COUNT]; /* that are not quoted */
    struct table named_in_report;            /* keys of sections, and ids of the summary */
    struct table owners_in_output;           /* of the tests that captured output names, to the section that it is in */
    struct summary_line *summary;
    size_t summary_count;
    size_t summary_capacity;

    const char *last_words; /* the output that the progress ended with */
    const char *interrupt;  /* the runner's words for why it is dying */
    const char *killed;     /* the CI system's, the orchestrator's or the caller's */
    const char *failure;    /* why it fails, if that is no test's doing */
    struct clip failure_text;
    size_t failure_line;
    size_t cut_line; /* the first that named a test and may have been wrapped */
    bool never_started;
    bool is_stopped;
    bool has_ended; /* with the present line */
    bool is_over;   /* before it */

    struct closing *closing; /* NULL until it has one */
    struct notes notes;
};

/* A run's closing lines. */
struct closing {
    struct counts counts; /* without their words */
    struct declared_count *declared;
    size_t last_line;
};

/* What an event comes with. */
struct moment {
    const struct line *line;
    double previous_time; /* the stamp of the line before */
};

struct open_run open_run_new(struct assembly *assembly, const struct parser *parser);
void open_run_free(struct open_run *run);

/* Does nothing if the run is open already. */
void open_run_open(struct open_run *run, size_t line, const struct moment *moment);

/* NULL when memory runs out. Adding moves those that were added before. */
struct execution *open_run_add(struct open_run *run, const struct test_name *name, size_t line, struct arena *arena);
struct execution *open_run_add_id(struct open_run *run, struct span id, size_t line);
struct execution *open_run_add_test(struct open_run *run, struct tg_test *test);

/* The latest execution with that id, or NULL. */
struct execution *open_run_find(struct open_run *run, struct span id);

static inline struct execution *open_run_current(const struct open_run *run)
{
    return run->progress.current == NOT_FOUND ? NULL : &run->executions[run->progress.current];
}

/* What a section on that test is matched by. It is lent until the assembly's scratch is next used. */
struct span open_run_key(const struct open_run *run, struct span id);

/* `path` from the run's root, if it lies below it. */
struct span open_run_relative(const struct open_run *run, struct span path);

/* Keeps `text` as the output of a test, if --capture may want it. */
void open_run_keep_output(struct open_run *run, struct execution *execution, struct span text);

/* Moves the executions from `start` on, and the report, to a run of their own. */
struct open_run open_run_split(struct open_run *run, size_t start);

/* For --explain: a rule has decided what the line was. */
static inline void open_run_decide(struct open_run *run, size_t line, const char *rule)
{
    if (run->assembly->explanation)
        notes_add_decision(&run->notes, run->assembly, line, rule);
}

#endif

#include "assemble/audit.h"

#include "base/memory.h"
#include "runners/failing_line.h"

#include <stdlib.h>

struct failing_line {
    const char *runner;
    const char *text;
    const char *env;
    size_t number;
    enum { UNACCOUNTED, IN_OUTPUT, ACCOUNTED } account;
    bool is_in_section;
};

void audit_read(struct audit *audit, struct assembly *assembly, const struct line *line, const char *env,
                bool is_in_section)
{
    struct span closing;
    const char *const runner = failing_line_find(&assembly->patterns, line->text, &closing);
    struct failing_line *lines =
        runner ? memory_grow(audit->lines, audit->count, &audit->capacity, sizeof *lines) : NULL;
    if (!lines)
        return;
    audit->lines = lines;
    assembly->reading->tests_made++;
    lines[audit->count++] = (struct failing_line){
        runner, arena_text(assembly->arena, closing), env, line->number, UNACCOUNTED, is_in_section};
}

static size_t first_from(const struct audit *audit, size_t number)
{
    size_t low = 0;
    for (size_t high = audit->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (audit->lines[middle].number < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void warn(struct assembly *assembly, size_t line, const char *what)
{
    diagnose(assembly->options, TG_SEVERITY_WARNING, assembly->source, line,
             "%s was taken for the output of a test; if it is another run's, that run is not in the report", what);
}

static void account_for_run(struct audit *audit, struct assembly *assembly, const struct ended_run *ended)
{
    const bool has_failed = tg_run_failed(ended->run);
    bool has_warning = false;
    for (size_t i = first_from(audit, ended->run->line);
         i < audit->count && audit->lines[i].number <= ended->alive_line; i++) {
        struct failing_line *line = &audit->lines[i];
        const bool is_own = line->number == ended->closing_line;
        const bool is_in_report = ended->report_line && line->number >= ended->report_line;
        if (is_own ? has_failed : is_in_report && (has_failed || line->is_in_section)) {
            line->account = ACCOUNTED;
            if (has_failed)
                digests_add(&assembly->failing_lines, table_hash(span_of(line->text)));
        } else if (!is_own && line->account == UNACCOUNTED && ended->run->state == TG_VERIFIED) {
            line->account = IN_OUTPUT;
            has_warning = true;
        }
    }
    if (ended->doubt_line && !has_failed && !has_warning)
        warn(assembly, ended->doubt_line, "this failure");
}

void audit_conclude(struct audit *audit, struct assembly *assembly, struct ended_runs *runs)
{
    for (const struct ended_run *ended = runs->first; ended; ended = ended->next)
        account_for_run(audit, assembly, ended);
    for (size_t i = 0; i < audit->count; i++) {
        const struct failing_line *line = &audit->lines[i];
        if (line->account == ACCOUNTED)
            continue;
        if (line->account == IN_OUTPUT) {
            warn(assembly, line->number, "this failing closing line");
            continue;
        }
        /* The very words of a failure that is reported add nothing to it. */
        const bool is_echo = digests_have(&assembly->failing_lines, table_hash(span_of(line->text)));
        struct ended_run *ended =
            is_echo ? NULL
                    : ended_run_of_failure(assembly, line->runner, line->number, "failed run",
                                           assembly_sentence(assembly,
                                                             "a run of which nothing else could be read ended in: %s",
                                                             line->text));
        if (ended)
            ended->run->env = line->env;
        ended_runs_add(runs, ended);
        if (assembly->explanation)
            explanation_mark(assembly, line->number, is_echo ? "echo" : "counts",
                             is_echo ? RULE("audit.echo") : RULE("audit.run-of-its-own"));
    }
}

void audit_free(struct audit *audit)
{
    free(audit->lines);
}

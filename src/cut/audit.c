#include "cut/audit.h"

#include "base/memory.h"
#include "cut/cutter.h"
#include "runners/runner.h"

#include <stdlib.h>

struct failing_line {
    const char *runner;
    const char *words;
    const char *env;
    size_t number;
};

static struct span words_of(struct cutter *cutter, const struct range *range, size_t index)
{
    const struct span text = span_trim_end(range_text(range, index));
    const struct pattern *match = shape_match(&cutter->assembly.patterns, range_line(range, index)->shape, text);
    struct span words = match ? span_from(text, pattern_start(match)) : text;
    words = span_from(words, span_count_leading(words, "= "));
    while (span_last(words) == '=' || span_last(words) == ' ')
        words.length--;
    return words;
}

static void warn(const struct assembly *assembly, size_t line, const char *what)
{
    diagnose(assembly->options, TG_SEVERITY_WARNING, assembly->source, line,
             "%s was taken for the output of a test; if it is another run's, that run is not in the report", what);
}

static void keep(struct cutter *cutter, const struct range *range, size_t index, const char *env)
{
    struct audit *audit = &cutter->audit;
    struct failing_line *lines = memory_grow(audit->lines, audit->count, &audit->capacity, sizeof *lines);
    if (!lines)
        return;
    const struct held_line *line = range_line(range, index);
    audit->lines = lines;
    lines[audit->count++] =
        (struct failing_line){grammars[line->table]->name,
                              arena_text(cutter->assembly.arena, words_of(cutter, range, index)), env, line->number};
}

void audit_lines(struct cutter *cutter, const struct range *range, const struct tg_run *run, const char *env)
{
    const bool is_green = run && !tg_run_failed(run);
    size_t printed_result = 0;
    bool has_warned = false;
    for (size_t i = range->start; i < range->end; i++) {
        const struct held_line *line = lines_have(range->lines, i) ? range_line(range, i) : NULL;
        if (!line || !line->has_failed || line->shape->sign == SIGN_CRASH)
            continue;
        const bool is_in_failure = line->role == ROLE_TRACEBACK || line->role == ROLE_HEADING;
        const bool is_unclaimed = line->role <= ROLE_OUTPUT || (is_in_failure && is_green);
        if (sign_is_progress(line->shape->sign)) {
            printed_result = printed_result || !is_unclaimed ? printed_result : line->number;
        } else if (line->role == ROLE_COUNTS) {
            digests_add(&cutter->audit.reported, table_hash(words_of(cutter, range, i)));
        } else if (is_unclaimed && run && run->state == TG_VERIFIED) {
            warn(&cutter->assembly, line->number, "this failing closing line");
            has_warned = true;
        } else if (is_unclaimed) {
            keep(cutter, range, i, env);
        }
    }
    if (printed_result && is_green && !has_warned)
        warn(&cutter->assembly, printed_result, "this failure");
}

void audit_conclude(struct cutter *cutter)
{
    const struct audit *audit = &cutter->audit;
    for (const struct failing_line *line = audit->lines; line && line < audit->lines + audit->count; line++) {
        /* The very words of a failure that is reported add nothing to it. */
        const bool is_echo = digests_have(&audit->reported, table_hash(span_of(line->words)));
        struct tg_run *run =
            is_echo ? NULL
                    : cutter_new_failure(cutter, line->runner, line->number, "failed run",
                                         assembly_sentence(&cutter->assembly,
                                                           "a run of which nothing else could be read ended in: %.*s",
                                                           REASON_ARGUMENTS(span_of(line->words))));
        if (run)
            run->env = line->env;
        cutter_add_run(cutter, run);
        if (cutter->explanation)
            explanation_mark(cutter->explanation, line->number, is_echo ? ROLE_ECHO : ROLE_COUNTS, "audit", NULL);
    }
}

void audit_free(struct audit *audit)
{
    free(audit->lines);
    digests_free(&audit->reported);
}

#include "assemble/pytest/family.h"

enum { PHASES = 3 };

/* The sections are in the order of the summary's failures. */
static const struct section *take_section(const struct open_run *run, size_t *next, const struct summary_line *line)
{
    while (*next < run->section_count &&
           (run->sections[*next].traits & TRAIT_COLLECTION || run->sections[*next].is_quoted ||
            run->sections[*next].kind == SECTION_PASS || run->sections[*next].kind == SECTION_RETRY))
        (*next)++;
    if (*next == run->section_count || !span_is(open_run_key(run, span_of(line->id)), run->sections[*next].key))
        return NULL;
    return &run->sections[(*next)++];
}

/* An error is marked with its phase, which lets it name a test that the progress lines left out. So is the failure of
 * a test whose teardown then failed, or whose line another worker's failure may have wiped out. */
static void tell_errors(struct open_run *run)
{
    const bool has_errors = run->closing && run->closing->counts.statuses[TG_ERRORED];
    struct summary_line *earlier = NULL;
    size_t next = 0;
    for (size_t i = 0; i < run->summary_count; i++) {
        struct summary_line *line = &run->summary[i];
        if (line->kind != EVENT_SUMMARY || line->status != TG_FAILED)
            continue;
        if (line->traits & TRAIT_COLLECTION) {
            line->status = TG_ERRORED;
            line->confidence = run->collected[TG_ERRORED] ? CONFIDENCE_CERTAIN : CONFIDENCE_NONE;
            continue;
        }
        const struct section *section = take_section(run, &next, line);
        if (section ? section->status == TG_ERRORED : has_errors) {
            line->status = TG_ERRORED;
            line->traits |= section ? section->traits & (TRAIT_SETUP | TRAIT_TEARDOWN) : TRAIT_SETUP;
            open_run_decide(run, line->line, RULE("pytest.error-listed-as-failure"));
            if (earlier && strcmp(earlier->id, line->id) == 0)
                earlier->traits |= TRAIT_TEARDOWN;
        } else if (section && run->traits & TRAIT_PARALLEL) {
            line->traits |= TRAIT_TEARDOWN;
        }
        earlier = line;
    }
}

/* A test has passed when all its phases have. */
static void drop_phases(struct open_run *run)
{
    struct table passes = {0};
    for (size_t i = 0; i < run->summary_count; i++) {
        struct summary_line *line = &run->summary[i];
        size_t *count =
            line->kind == EVENT_SUMMARY && line->status == TG_PASSED ? table_at(&passes, span_of(line->id)) : NULL;
        if (!count)
            continue;
        *count = *count == NOT_FOUND ? 1 : *count + 1;
        if (*count != PHASES) {
            line->kind = EVENT_DECORATION;
            open_run_decide(run, line->line, RULE("pytest.pass-of-one-phase"));
        }
    }
    table_free(&passes);
}

void pytest_refine_summary(struct open_run *run)
{
    tell_errors(run);
    drop_phases(run);
}

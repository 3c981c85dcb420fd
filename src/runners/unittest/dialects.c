#include "runners/unittest/dialects.h"

#include "runners/traceback.h"

/* absltest leaves "__main__." out of an id, though not out of the heading of a traceback. */
static struct description absl_description(struct gleaning *gleaning, struct span id)
{
    const struct span dotted = span_head(id, span_find_byte(id, ' '));
    const size_t dot = span_find_last_byte(dotted, '.');
    struct description description = {NO_SPAN, span_from(id, dot + 1), span_head(id, dot), NO_SPAN,
                                      .repeats_name = false};
    if (dot == NOT_FOUND) {
        description.owner = NO_SPAN;
    } else if (span_find_byte(dotted, '.') == dot) {
        buffer_set(&gleaning->scratch, span_of("__main__."));
        buffer_add(&gleaning->scratch, description.owner);
        description.owner = buffer_span(&gleaning->scratch);
    }
    return description;
}

static const char absl_pattern[] =
    "\\[ *+(?:(?<run>RUN)|(?<ok>OK)|(?<failed>FAILED)|SKIPPED) *+\\] (?<id>[^ ]++(?: \\(.*\\)| [^(].*+)?) *+$";

bool absl_read(struct progress *progress, const struct line *line, enum progress_event *event)
{
    struct gleaning *gleaning = progress->findings->gleaning;
    struct entry *entry = progress_current(progress);
    if (span_at(line->text, 0) != '[' && !(entry && entry->is_vague))
        return false;
    if (span_starts(line->text, "[==========] "))
        progress->is_foreign = span_starts(line->text, "[==========] Running ");
    const bool is_worth_trying = !progress->is_foreign && (span_starts(line->text, "[ ") || (entry && entry->is_vague));
    const struct pattern *match = is_worth_trying ? gleaning_match(gleaning, absl_pattern, line->text) : NULL;
    if (!match)
        return false;
    const struct span id = span_trim_end(pattern_group(match, "id"));
    struct description description = absl_description(gleaning, id);
    if (pattern_group(match, "run").length) {
        if (!description.owner.length || (!span_starts(description.name, "test") && !progress->certain))
            return false;
        entry = progress_begin(progress, &description, ENTRY_TEST, line);
        *event = PROGRESS_TEST;
    } else {
        const struct description fixture =
            description_find(id, &description) ? description : absl_description(gleaning, id);
        if (description_is_fixture(&fixture))
            entry = progress_begin(progress, &fixture, ENTRY_FIXTURE, line);
        else if (!entry || !entry->is_vague || !span_contains(id, entry->test->name))
            return false;
        const enum tg_status status = pattern_group(match, "ok").length       ? TG_PASSED
                                      : pattern_group(match, "failed").length ? TG_FAILED
                                                                              : TG_SKIPPED;
        if (entry) {
            entry->has_subtests = entry->repeats_name = true;
            const size_t dash = status == TG_SKIPPED ? span_find(id, 0, " - ") : NOT_FOUND;
            const struct verdict verdict = {
                .fit = FIT_WHOLE, .status = status, .reason = span_from(span_from(id, dash), 3)};
            progress_judge(progress, &verdict, line);
        }
        *event = PROGRESS_VERDICT;
    }
    if (entry)
        entry->is_vague = true;
    return true;
}

static const char retry_pattern[] = "(?<name>[^ ]++) (?:(?<failed>failed)|(?<errored>errored)|succeeded) - "
                                    "num_retries_left: \\d++ *+$";

bool pytorch_read_retry(struct progress *progress, const struct line *line, enum progress_event *event)
{
    struct entry *entry = progress_current(progress);
    if (!progress->certain || !is_digit(span_last(line->text)) || !span_contains(line->text, " - num_retries_left: "))
        return false;
    const struct span tail = span_from(line->text, line->text.length > 1000 ? line->text.length - 1000 : 0);
    const struct pattern *match = gleaning_match(progress->findings->gleaning, retry_pattern, tail);
    if (!match || !span_is(pattern_group(match, "name"), entry->test->name))
        return false;
    entry->is_retried = true;
    entry->is_set_aside = !pattern_group(match, "failed").length && !pattern_group(match, "errored").length;
    clip_clear(&progress->after);
    *event = PROGRESS_HINT;
    return true;
}

void pytorch_end_attempt(struct gleaning *gleaning, struct entry *entry, struct span after)
{
    /* The runner goes on to print the outcome that the attempt was given in its place. */
    after = span_trim_end(after);
    if (!span_chop(&after, "\nexpected failure"))
        span_chop(&after, "\nunexpected success");
    if (entry->bad_fit != FIT_NONE && traceback_explain(gleaning, entry->test, after)) {
        entry->is_set_aside = true;
        test_edit(NULL, entry->test)->details = gleaning_keep(gleaning, after);
    }
}

struct description doctest_description(struct span first_line, struct span doctest_name)
{
    if (span_ends(span_trim_end(first_line), ")") || span_contains(first_line, ") ["))
        return description_of_bare(doctest_name);
    return (struct description){NO_SPAN, span_trim(first_line), NO_SPAN, NO_SPAN, .repeats_name = false};
}

bool may_name_a_file_or_case(struct span text)
{
    return span_find_byte(text, ' ') == NOT_FOUND &&
           (span_ends(text, ".txt") || span_ends(text, ".rst") || span_ends(text, ".doctest") ||
            span_ends(text, ".md") || span_contains(text, ".test"));
}

static const char regrtest_pattern[] = "^(?:\\d++:\\d\\d:\\d\\d (?:load avg: [\\d.]++ )?(?:mem: [^\\[]++)?)?"
                                       "(?:\\[[ \\d/]++\\] |Re-running (?=\\S++ in verbose mode))(?<module>[\\w.]++)";
static const char pytorch_pattern[] =
    "^(?:PRINTING LOG FILE of |Test results will be stored in .*?python-unittest[\\\\/])(?<module>[\\w./\\\\]++)";

void regrtest_read_result(struct findings *findings, const struct line *line, size_t since)
{
    const struct span text = span_trim_end(line->text);
    if (!span_is(text, "Result: FAILURE") && !span_is(text, "Tests result: FAILURE"))
        return;
    for (size_t i = findings->runs.count; i-- > 0 && findings->runs.items[i]->line >= since;)
        if (tg_run_failed(findings->runs.items[i]))
            return;
    struct tg_run *run =
        run_new(findings->gleaning->arena, runner_named("unittest"), findings->gleaning->source, line->number);
    if (!run)
        return;
    run->name = "regrtest";
    run->note = "regrtest failed, and the log shows no failing run; use -v or -W";
    run->declared_failure = true;
    run_list_add(&findings->runs, run);
}

bool module_hint_read(struct gleaning *gleaning, struct span text, const char **module)
{
    const struct pattern *match = NULL;
    if (span_starts(text, "FINISHED PRINTING LOG FILE")) {
        *module = NULL;
        return true;
    }
    if (span_starts(text, "PRINTING LOG FILE") || span_starts(text, "Test results will be stored"))
        match = gleaning_match(gleaning, pytorch_pattern, text);
    else if ((span_at(text, 1) == ':' && is_digit(text.start[0])) || span_starts(text, "Re-running "))
        match = gleaning_match(gleaning, regrtest_pattern, text);
    if (!match)
        return false;
    buffer_set(&gleaning->scratch, pattern_group(match, "module"));
    for (size_t i = 0; i < gleaning->scratch.length; i++)
        if (gleaning->scratch.bytes[i] == '/' || gleaning->scratch.bytes[i] == '\\')
            gleaning->scratch.bytes[i] = '.';
    *module = arena_text_or_null(gleaning->arena, buffer_span(&gleaning->scratch));
    return true;
}

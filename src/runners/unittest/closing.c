#include "runners/unittest/closing.h"

#include "base/memory.h"

static const char ran_pattern[] = "^Ran (?<tests>\\d{1,15}) tests? in -?(?<seconds>\\d{1,12}(?:\\.\\d++)?)s\\s*+$";
static const char result_pattern[] =
    "^(?:OK|(?<failed>FAILED)|NO TESTS RAN)(?: \\((?<counts>(?:[A-Za-z_ ]++=\\d{1,15}+(?:, )?){1,12}+)\\))?\\s*+$";

bool closing_read_ran(struct gleaning *gleaning, struct span text, size_t line, struct closing *closing)
{
    const struct pattern *match = span_starts(text, "Ran ") ? gleaning_match(gleaning, ran_pattern, text) : NULL;
    if (!match)
        return false;
    *closing = (struct closing){.line = line};
    struct span tests = pattern_group(match, "tests");
    struct span seconds = pattern_group(match, "seconds");
    return span_take_count(&tests, &closing->tests) && span_take_decimal(&seconds, &closing->duration);
}

static void declare(struct closing *closing, struct arena *arena, struct span word, size_t count)
{
    static const struct {
        const char *word;
        enum tg_status status;
    } meanings[] = {{"failures", TG_FAILED},
                    {"errors", TG_ERRORED},
                    {"skipped", TG_SKIPPED},
                    {"SKIP", TG_SKIPPED},
                    {"KNOWNFAIL", TG_XFAILED},
                    {"expected failures", TG_XFAILED},
                    {"unexpected successes", TG_XPASSED}};
    for (size_t i = 0; i < closing->declared_count; i++)
        if (span_is(word, closing->declared[i].word))
            return;
    for (size_t i = 0; i < COUNT_OF(meanings); i++)
        if (span_is(word, meanings[i].word))
            closing->counts[meanings[i].status] += count;
    closing->declared[closing->declared_count++] = (struct declared_count){arena_text(arena, word), count};
}

bool closing_read_result(struct gleaning *gleaning, struct span text, struct closing *closing)
{
    const struct pattern *match = gleaning_match(gleaning, result_pattern, text);
    if (!match)
        return false;
    closing->has_result = true;
    closing->failed = pattern_group(match, "failed").length;
    struct span counts = pattern_group(match, "counts");
    size_t most = 1;
    for (size_t i = 0; i < counts.length; i++)
        most += counts.start[i] == '=';
    closing->declared = arena_new(gleaning->arena, most, sizeof *closing->declared);
    if (!closing->declared)
        return true;
    declare(closing, gleaning->arena, span_of("tests"), closing->tests);
    struct span word;
    for (size_t count = 0; span_split(&counts, '=', &word) && span_take_count(&counts, &count);
         span_skip(&counts, ", "))
        declare(closing, gleaning->arena, word, count);
    return true;
}

size_t closing_bad_count(const struct closing *closing)
{
    return closing->counts[TG_FAILED] + closing->counts[TG_ERRORED];
}

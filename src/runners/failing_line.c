#include "runners/failing_line.h"

#include "base/memory.h"

enum { LONGEST_CLOSING = 300 };

static const struct shape {
    const char *runner;
    const char *endings; /* the last byte is one of these */
    const char *needle;
    const char *pattern;
} shapes[] = {
    {"unittest", ")", "FAILED (",
     "(?:^|(?<= ))(?<closing>FAILED \\((?:[A-Za-z_ ]++=\\d++(?: \\([+-]\\d++\\))?(?:, )?)++\\))$"},
    /* After "Failed: " it is the end of our own summary. */
    {"pytest", "=s)", " in ",
     "(?:^|(?<= ))(?<!Failed: |, )(?<closing>(?:\\d++ [a-z ]++, )*?[1-9]\\d*+ (?:failed|errors?)(?:, \\d++ [A-Za-z "
     "-]+?)*? in "
     "\\d++\\.\\d++(?:s| seconds)(?: \\([\\d:]++\\))?)(?: =++)?$"},
};

const char *failing_line_find(struct patterns *patterns, struct span text, struct span *closing)
{
    text = span_trim_end(text);
    const struct span last = span_from(text, text.length - 1);
    const struct span tail = span_from(text, text.length > LONGEST_CLOSING ? text.length - LONGEST_CLOSING : 0);
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        const struct pattern *match =
            span_starts_among(last, shapes[i].endings) && span_contains(tail, shapes[i].needle)
                ? patterns_match(patterns, shapes[i].pattern, tail)
                : NULL;
        if (match) {
            *closing = pattern_group(match, "closing");
            return shapes[i].runner;
        }
    }
    return NULL;
}

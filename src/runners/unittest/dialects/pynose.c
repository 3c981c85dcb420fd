/* pynose, a fork of nose. The rule above its total is as wide as the terminal, or 40 dashes if there is none. */
#include "runners/unittest/dialects.h"

enum { SHORTEST_RULE = 26 };

static const char *is_short_rule(struct span text)
{
    return text.length >= SHORTEST_RULE && span_count_leading(text, "-") == text.length ? RULE("pynose.rule") : NULL;
}

const struct dialect pynose_dialect = {.is_short_rule = is_short_rule};

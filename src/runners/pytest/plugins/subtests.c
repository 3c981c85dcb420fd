/* pytest-subtests, whose words are shorter than those that pytest has had since version 9. */
#include "base/memory.h"
#include "runners/pytest/plugins.h"

static bool take_word(struct span text, struct outcome *outcome)
{
    static const struct status_word words[] = {{"SUBPASS", EVENT_SUBTEST, TG_PASSED, RULE("subtests.result")},
                                               {"SUBFAIL", EVENT_SUBTEST, TG_FAILED, RULE("subtests.result")},
                                               {"SUBSKIP", EVENT_SUBTEST, TG_SKIPPED, RULE("subtests.result")}};
    return span_starts(text, "SUB") && outcome_take_one_of(text, words, COUNT_OF(words), outcome);
}

const struct plugin subtests_plugin = {.take_word = take_word};

/* pytest-rerunfailures: the word for an attempt that will be run again. */
#include "runners/pytest/plugins.h"

static bool take_word(struct span text, struct outcome *outcome)
{
    static const struct status_word word = {"RERUN", EVENT_RETRY, TG_FAILED, RULE("rerunfailures.rerun")};
    return outcome_take_one_of(text, &word, 1, outcome);
}

const struct plugin rerunfailures_plugin = {.take_word = take_word, .retry_word = "rerun"};

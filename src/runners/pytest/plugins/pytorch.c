/* PyTorch's conftest, which prints the whole tuple that stands for a rerun. */
#include "runners/pytest/plugins.h"

static bool take_word(struct span text, struct outcome *outcome)
{
    static const struct status_word word = {"('RERUN', {'yellow': True})", EVENT_RETRY, TG_FAILED,
                                            RULE("pytorch.rerun")};
    return outcome_take_one_of(text, &word, 1, outcome);
}

const struct plugin pytorch_plugin = {.take_word = take_word};

#include "assemble/execution.h"

const struct execution_extra no_execution_extra = {0};

struct execution_extra *execution_edit(struct arena *arena, struct execution *execution)
{
    static _Thread_local struct execution_extra lost;
    if (execution->extra)
        return execution->extra;
    execution->extra = arena_new(arena, 1, sizeof *execution->extra);
    struct execution_extra *extra = execution->extra ? execution->extra : &lost;
    *extra = no_execution_extra;
    return extra;
}

bool execution_add_result(struct arena *arena, struct execution *execution, enum tg_status status,
                          enum confidence confidence, size_t line)
{
    const bool is_bad = status_is_bad(status);
    if (confidence < (is_bad ? execution->bad_confidence : execution->good_confidence))
        return false;
    *(is_bad ? &execution->bad_confidence : &execution->good_confidence) = (uint8_t)confidence;
    *(is_bad ? &execution->bad : &execution->good) = execution->last = (uint8_t)status;
    if (is_bad) {
        struct execution_extra *extra = execution_edit(arena, execution);
        *(status == TG_ERRORED ? &extra->error_line : &extra->failure_line) = line;
    }
    return true;
}

void test_set_message(struct arena *arena, struct tg_test *test, const char *message)
{
    if (message != test->extra->message)
        test_edit(arena, test)->message = message;
}

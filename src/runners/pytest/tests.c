/* The session's tests, and the reports of each. */
#include "base/memory.h"
#include "runners/pytest/node.h"
#include "runners/pytest/pytest.h"

size_t pytest_add_test(struct session *session, struct span id, size_t index)
{
    struct builder *builder = session->builder;
    struct execution *all =
        memory_grow(session->executions, builder->test_count, &session->execution_capacity, sizeof *all);
    if (!all)
        return NOT_FOUND;
    session->executions = all;
    all[builder->test_count] = (struct execution){.begun = UNKNOWN_TIME};
    return builder_add(builder, builder_new_test(builder, &(struct test_name){.name = id}, index));
}

struct span pytest_title_of(struct session *session, size_t test)
{
    node_title(&session->builder->assembly->scratch, span_of(session->builder->tests[test]->id));
    return buffer_span(&session->builder->assembly->scratch);
}

static void promise(struct session *session, struct promise promise)
{
    struct promise *all =
        memory_grow(session->promises, session->promise_count, &session->promise_capacity, sizeof *all);
    if (all) {
        session->promises = all;
        all[session->promise_count++] = promise;
    }
}

struct tg_test *pytest_add_attempt(struct session *session, size_t test, size_t index)
{
    struct assembly *assembly = session->builder->assembly;
    struct tg_test *record = session->builder->tests[test];
    struct tg_test *attempt = assembly_new_test(assembly, range_line(session->range, index)->number);
    if (!attempt)
        return NULL;
    *attempt = (struct tg_test){record->id,   record->classname, record->name, record->file, attempt->extra,
                                UNKNOWN_TIME, attempt->line,     TG_FAILED,    DURATION_NONE};
    test_add_attempt(assembly, record, &session->executions[test].latest_attempt, attempt);
    return attempt;
}

/* The time and the output so far are those of the attempt. */
static void start_next_attempt(struct session *session, size_t test, size_t index)
{
    struct arena *arena = session->builder->assembly->arena;
    struct tg_test *record = session->builder->tests[test];
    struct execution *execution = &session->executions[test];
    struct tg_test *attempt = pytest_add_attempt(session, test, index);
    session->retries++;
    if (!attempt)
        return;
    attempt->duration = record->duration;
    attempt->duration_source = record->duration_source;
    test_edit(arena, attempt)->output = record->extra->output;
    test_edit(arena, record)->output = NULL;
    record->duration = UNKNOWN_TIME;
    record->duration_source = DURATION_NONE;
    record->status = execution->errors ? TG_ERRORED : TG_PASSED;
    *execution =
        (struct execution){execution->latest_attempt, UNKNOWN_TIME, execution->errors, .has_report = execution->errors};
    promise(session, (struct promise){test, attempt, .kind = SECTION_RETRY});
}

void pytest_add_report(struct session *session, size_t test, const struct outcome *outcome, size_t index)
{
    struct tg_test *record = session->builder->tests[test];
    struct execution *execution = &session->executions[test];
    const enum tg_status status = outcome->status;
    const bool is_of_subtest = outcome->kind == REPORT_OF_SUBTEST;
    if (outcome->duration >= 0 && !is_of_subtest)
        test_set_duration(record,
                          (record->duration_source == DURATION_RUNNER ? record->duration : 0) + outcome->duration);
    if (outcome->kind == REPORT_OF_RETRY) {
        start_next_attempt(session, test, index);
        return;
    }
    session->found[status] += !is_of_subtest || status != TG_PASSED;
    struct span reason = outcome->reason;
    span_chop(&reason, ")");
    if (status_is_bad(status) && !status_is_bad(record->status))
        test_set_message(session->builder->assembly, record, NO_SPAN);
    else if (reason.length && !status_is_bad(record->status) && (!record->extra->message || !is_of_subtest))
        test_set_message(session->builder->assembly, record, reason);
    record->status = status_worse(record->status, status);
    execution->errors += status == TG_ERRORED;
    execution->has_report = true;
    execution->has_other_result |= !is_of_subtest && status != TG_ERRORED;
    execution->has_subtests |= is_of_subtest;
    execution->has_failed_subtest |= is_of_subtest && status == TG_FAILED;
    /* The teardown of an earlier attempt is reported after the word for its rerun. */
    execution->has_result |= !is_of_subtest && (status != TG_ERRORED || !execution->latest_attempt);
    if (status_is_bad(status))
        promise(session, (struct promise){test, .kind = status == TG_FAILED ? SECTION_FAILURE : SECTION_ERROR});
}

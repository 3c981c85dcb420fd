#include "exec/secrets.h"

#include "base/memory.h"
#include "exec/copies.h"
#include "exec/secret_values.h"
#include "model/properties.h"
#include "os/process.h"

struct masking {
    struct secret_values *values;
    struct arena *arena;
    struct buffer masked;
};

/* `text` may be NULL. */
static const char *masked(struct masking *masking, const char *text, enum text_kind kind)
{
    return secret_values_mask(masking->values, span_of(text), kind, &masking->masked)
               ? arena_text(masking->arena, buffer_span(&masking->masked))
               : text;
}

static struct property *masked_properties(struct masking *masking, const struct property *property)
{
    struct property *first = NULL;
    for (struct property **end = &first; property; property = property->next)
        end = properties_add(end, span_of(masked(masking, property->key, TEXT_NAME)),
                             span_of(masked(masking, property->value, TEXT_FREE)), masking->arena);
    return first;
}

static void mask_test(struct masking *masking, struct tg_test *test)
{
    for (; test; test = test->extra->retry) {
        test->id = masked(masking, test->id, TEXT_NAME);
        test->classname = masked(masking, test->classname, TEXT_NAME);
        test->name = masked(masking, test->name, TEXT_NAME);
        test->file = masked(masking, test->file, TEXT_NAME);
        struct test_extra extra = *test->extra;
        extra.description = masked(masking, extra.description, TEXT_FREE);
        extra.exception = masked(masking, extra.exception, TEXT_NAME);
        extra.message = masked(masking, extra.message, TEXT_FREE);
        extra.details = masked(masking, extra.details, TEXT_FREE);
        extra.output = masked(masking, extra.output, TEXT_FREE);
        extra.properties = masked_properties(masking, extra.properties);
        if (extra.description || extra.exception || extra.message || extra.details || extra.output || extra.properties)
            *test_edit(masking->arena, test) = extra;
    }
}

static void mask_run(struct masking *masking, struct tg_run *run)
{
    run->name = masked(masking, run->name, TEXT_NAME);
    run->env = masked(masking, run->env, TEXT_NAME);
    run->directory = masked(masking, run->directory, TEXT_NAME);
    run->note = masked(masking, run->note, TEXT_FREE);
    run->doubt = masked(masking, run->doubt, TEXT_FREE);
    run->properties = masked_properties(masking, run->properties);
    mask_test(masking, run->failure);
    for (size_t t = 0; t < run->test_count + run->unselected_count; t++)
        mask_test(masking, run->tests[t]);
    for (size_t i = 0; i < run->unnamed_group_count; i++)
        run->unnamed_groups[i].file = masked(masking, run->unnamed_groups[i].file, TEXT_NAME);
}

static void mask_report(struct masking *masking, struct tg_report *report)
{
    for (size_t r = 0; r < report->runs.count; r++)
        mask_run(masking, report->runs.items[r]);
    for (struct empty_log *log = report->empty_logs; log; log = log->next) {
        struct tg_test *failure = log->failure ? copy_test(log->failure, masking->arena) : NULL;
        mask_test(masking, failure);
        log->failure = failure;
    }
    for (struct env_result *result = report->env_results; result; result = result->next)
        result->env = masked(masking, result->env, TEXT_NAME);
    for (struct explained_lines *block = report->explanation; block; block = block->next) {
        for (struct explained_line *line = block->lines; line < block->lines + EXPLAINED_LINES; line++) {
            line->text = masked(masking, line->text, TEXT_FREE);
            line->test = masked(masking, line->test, TEXT_NAME);
        }
    }
}

bool secrets_mask(tg_report *report)
{
    const size_t failures = memory_failures();
    struct masking masking = {.values = secret_values_new(process_environment()), .arena = &report->arena};
    if (masking.values)
        mask_report(&masking, report);
    secret_values_free(masking.values);
    buffer_free(&masking.masked);
    return memory_failures() == failures;
}

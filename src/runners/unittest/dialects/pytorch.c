/* PyTorch's test harness, which runs a test again after "    test_a failed - num_retries_left: 3". */
#include "runners/unittest/dialects/dialects.h"

bool pytorch_set_aside(struct unittest *unittest, struct tg_test *test, size_t retry, size_t end)
{
    struct builder *builder = unittest->builder;
    if (!builder_group(builder, retry, "failed").length) {
        unittest->passes_set_aside++;
        return true;
    }
    /* The traceback follows at once, since no section will have it. */
    size_t last = end;
    while (last > retry + 1 && (!span_trim(range_text(builder->range, last - 1)).length ||
                                span_is(span_trim(range_text(builder->range, last - 1)), "expected failure")))
        last--;
    const struct span text = builder_text(builder, retry + 1, last);
    struct failure failure;
    if (!traceback_read(&builder->assembly->patterns, text, NO_SPAN, NO_SPAN, &failure))
        return false;
    test->status = span_contains(range_text(builder->range, retry), " errored - ") ? TG_ERRORED : TG_FAILED;
    test_explain(builder->assembly, test, builder->explain, text);
    test_edit(builder->assembly->arena, test)->details = assembly_keep(builder->assembly, text);
    range_mark_lines(builder->range, retry + 1, last, ROLE_TRACEBACK, test->id);
    unittest->found[TG_XFAILED]++;
    return true;
}

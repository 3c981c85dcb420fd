/* flaky and pytest-retry each end in a report that lists every attempt, under the name of its test alone. For flaky,
 * nothing else shows that a test was run again. */
#include "runners/pytest/plugins/plugins.h"

struct section *attempts_add_section(struct session *session, size_t index)
{
    struct builder *builder = session->builder;
    return builder_group(builder, index, "retried").length
               ? pytest_add_section(session, index, builder_group(builder, index, "name"), PART_RERUNS)
               : NULL;
}

/* Their lines are indented by a tab. flaky gives an exception as "<class 'KeyError'>" over its message; those two are
 * joined as pytest would show them. */
void attempts_mend_sections(struct session *session)
{
    struct builder *builder = session->builder;
    for (struct section *section = builder->sections; section && section < builder->sections + builder->section_count;
         section++) {
        if (range_sign(session->range, section->heading) != SIGN_NONE || section_kind_of(section) != SECTION_RETRY)
            continue;
        for (size_t i = section->details; i < section->output; i++) {
            struct span text = span_trim_end(range_text(session->range, i));
            span_skip(&text, "\t");
            const bool is_class =
                span_starts(text, "<class '") && span_chop(&text, "'>") && span_skip(&text, "<class '");
            clip_add(&builder->text, span_of(is_class ? "E   " : ""));
            clip_add(&builder->text, text);
            clip_add(&builder->text, span_of(is_class ? ": " : "\n"));
        }
        section->text = builder_copy(builder, span_trim_end(clip_take(&builder->text)));
    }
}

/* The progress may have shown some of its attempts, which then wait for their sections. */
struct tg_test *attempts_next(struct session *session, size_t test, const struct section *section)
{
    enum { MOST_PROMISES_TRIED = 1000 };
    for (size_t i = 0; i < session->promise_count && i < MOST_PROMISES_TRIED; i++) {
        struct promise *promise = &session->promises[i];
        if (promise->test == test && promise->attempt && !promise->is_kept) {
            promise->is_kept = true;
            return promise->attempt;
        }
    }
    return pytest_add_attempt(session, test, section->heading);
}

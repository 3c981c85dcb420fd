#include "read/merge.h"

#include "base/clip.h"

static void take_as_attempt(struct read_case *later, struct read_case *earlier, struct arena *arena)
{
    struct tg_test *attempt = earlier->test;
    attempt->status = TG_FAILED;
    test_edit(arena, later->test)->retry = attempt->extra->retry ? attempt->extra->retry : attempt;
    if (earlier->last_retry)
        test_edit(arena, earlier->last_retry)->retry = attempt;
    test_edit(arena, attempt)->retry = NULL;
    later->last_retry = attempt;
    earlier->absorbed = true;
}

static void link_cases(struct read_case *first, bool reruns, struct arena *arena)
{
    for (struct read_case *item = first; item; item = item->next) {
        struct read_case *same = item->same;
        if (!same)
            continue;
        if (item->is_part && status_is_bad(same->test->status)) {
            item->whole = same->whole ? same->whole : same;
            item->absorbed = true;
            same->next_part = item;
        } else if (reruns && same->test->status == TG_PASSED) {
            take_as_attempt(item, same, arena);
        }
    }
}

static void join_parts(const struct read_case *whole, size_t max_output, struct arena *arena)
{
    struct tg_test *test = whole->test;
    struct clip details = {.limit = max_output};
    clip_add(&details, span_of(test->extra->details));
    for (const struct read_case *item = whole->next_part; item; item = item->next_part) {
        const struct tg_test *part = item->test;
        clip_add(&details, span_of(part->extra->details && details.kept.length ? "\n\n" : ""));
        clip_add(&details, span_of(part->extra->details));
        if (status_worse(test->status, part->status) != test->status) {
            test->status = part->status;
            test_edit(arena, test)->exception = part->extra->exception;
            test_edit(arena, test)->message = part->extra->message;
        }
        /* Each testcase has all the output so far. */
        test_edit(arena, test)->output = part->extra->output ? part->extra->output : test->extra->output;
        if (test->duration >= 0 && part->duration >= 0)
            test->duration += part->duration;
    }
    test_edit(arena, test)->details = arena_text_or_null(arena, clip_take(&details));
    clip_free(&details);
}

void junit_merge_cases(struct read_case *first, bool reruns, size_t max_output, struct tg_run *run, struct arena *arena)
{
    link_cases(first, reruns, arena);
    size_t count = 0;
    for (const struct read_case *item = first; item; item = item->next)
        count += !item->absorbed;
    run->tests = arena_new(arena, count, sizeof(struct tg_test *));
    for (const struct read_case *item = first; run->tests && item; item = item->next) {
        if (item->absorbed)
            continue;
        if (item->next_part)
            join_parts(item, max_output, arena);
        run->tests[run->test_count++] = item->test;
    }
}

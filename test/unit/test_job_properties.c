/* The promises about whole logs, on seeded mixtures of the samples and the cases. */
#include "../fuzz/laws.h"
#include "base/buffer.h"
#include "base/memory.h"
#include "base/pattern.h"
#include "model/report.h"
#include "samples.h"
#include "unit.h"

enum { MOST_LOGS = 256, MOST_LINES = 4096, ROUNDS = 4000 };

static unsigned next_random(unsigned *state)
{
    *state = *state * 1664525 + 1013904223;
    return *state >> 8;
}

static bool has_failed(const tg_report *report)
{
    for (size_t i = 0; i < report->runs.count; i++)
        if (tg_run_failed(report->runs.items[i]))
            return true;
    return false;
}

static bool has_flaky(const tg_report *report)
{
    for (size_t i = 0; i < report->runs.count; i++)
        for (size_t t = 0; t < report->runs.items[i]->test_count; t++)
            if (report->runs.items[i]->tests[t]->extra->retry)
                return true;
    return false;
}

/* Whole logs of one run each, green and failing. */
static struct pool {
    struct buffer logs[MOST_LOGS];
    size_t count;
} pools[2];

static void add_to_pool(const char *path, struct span log)
{
    tg_report *report = laws_parse(log, SIZE_MAX, NULL);
    struct pool *pool = &pools[has_failed(report)];
    const bool is_of_main_runner = strstr(path, "/pytest") || strstr(path, "/unittest");
    /* The sections of a test that passed could take in a failure by right. */
    const bool captures = span_contains(log, "PASSES") || span_contains(log, "RERUNS");
    if (is_of_main_runner && !captures && report->runs.count == 1 && report->runs.items[0]->state == TG_VERIFIED &&
        pool->count < MOST_LOGS && !span_contains(log, "\x1b"))
        buffer_set(&pool->logs[pool->count++], log);
    tg_report_free(report);
}

struct mixture {
    struct span lines[MOST_LINES];
    size_t count;
};

/* Puts a stretch of a log, which is often all of it, its head or its tail, at the end or anywhere. */
static void splice(struct mixture *mixture, const struct pool *pool, unsigned *seed)
{
    struct span lines[MOST_LINES / 8];
    size_t count = 0;
    for (struct span rest = buffer_span(&pool->logs[next_random(seed) % pool->count]);
         count < COUNT_OF(lines) && span_split(&rest, '\n', &lines[count]);)
        count++;
    const size_t first = next_random(seed) % 2 ? 0 : next_random(seed) % (count + 1);
    const size_t length = next_random(seed) % 2 ? count - first : next_random(seed) % (count - first + 1);
    const size_t at = next_random(seed) % 3 ? mixture->count : next_random(seed) % (mixture->count + 1);
    memmove(mixture->lines + at + length, mixture->lines + at, (mixture->count - at) * sizeof *lines);
    memcpy(mixture->lines + at, lines + first, length * sizeof *lines);
    mixture->count += length;
}

static void count_warning(void *user, enum tg_severity severity, const char *source, size_t line, const char *message)
{
    (void)severity, (void)source;
    *(size_t *)user += line && strstr(message, "was taken for the output of a test");
}

START_TEST(a_failure_that_survives_is_red_or_gets_a_warning)
{
    samples_each(add_to_pool);
    cases_each(add_to_pool);
    ck_assert(pools[0].count > 10 && pools[1].count > 10);
    struct pattern *failure =
        pattern_new("^FAILED \\(\\w+=\\d|^=* ?\\d+ failed.* in \\d|^test_\\w+ \\([\\w.]+\\) \\.\\.\\. FAIL$|"
                    "^[\\w/]+\\.py::\\w+ FAILED +\\[ *\\d+%\\]$",
                    PATTERN_BYTES, NULL);
    size_t warnings = 0;
    tg_options *options = tg_options_new();
    tg_options_on_diagnostic(options, count_warning, &warnings);
    static struct mixture mixture;
    struct buffer log = {0};
    size_t tried = 0;
    for (unsigned round = 0, seed = 1; round < ROUNDS; round++) {
        mixture.count = log.length = warnings = 0;
        for (unsigned parts = 2 + next_random(&seed) % 4; parts; parts--)
            splice(&mixture, &pools[next_random(&seed) % 3 == 0], &seed);
        bool survives = false;
        for (size_t i = 0; i < mixture.count; i++) {
            buffer_add(&log, mixture.lines[i]);
            buffer_add_byte(&log, '\n');
            survives |= pattern_match(failure, mixture.lines[i]);
        }
        tg_report *report = survives ? laws_parse(buffer_span(&log), SIZE_MAX, options) : NULL;
        const bool is_hidden = report && !has_failed(report) && !has_flaky(report) && !warnings;
        if (is_hidden)
            fprintf(stderr, "round %u:\n%s", round, buffer_text(&log));
        ck_assert_msg(!is_hidden, "round %u is green, and has no warning", round);
        tried += survives;
        tg_report_free(report);
    }
    ck_assert_uint_gt(tried, ROUNDS / 4);
    buffer_free(&log);
    tg_options_free(options);
    pattern_free(failure);
    for (size_t i = 0; i < 2 * (size_t)MOST_LOGS; i++)
        buffer_free(&pools[i % 2].logs[i / 2]);
}
END_TEST

static size_t removals;

static bool is_verified_without(struct span log, size_t number)
{
    struct buffer rest = {0};
    struct span line;
    for (size_t at = 1; span_split(&log, '\n', &line); at++) {
        if (at != number) {
            buffer_add(&rest, line);
            buffer_add_byte(&rest, '\n');
        }
    }
    tg_report *report = laws_parse(buffer_span(&rest), SIZE_MAX, NULL);
    bool is_verified = report->runs.count;
    for (size_t i = 0; i < report->runs.count; i++)
        is_verified &= report->runs.items[i]->state == TG_VERIFIED;
    tg_report_free(report);
    buffer_free(&rest);
    removals++;
    return is_verified;
}

/* With one test, what is left is the log of a quiet run. */
static void remove_each_result(const char *path, struct span log)
{
    tg_options *options = tg_options_new();
    tg_options_set(options, TG_OPTION_EXPLAIN, "yes");
    tg_report *report = laws_parse(log, SIZE_MAX, options);
    const struct tg_run *run = report->runs.count == 1 ? report->runs.items[0] : NULL;
    const bool applies = run && run->state == TG_VERIFIED && run->test_count > 1 && !run->unnamed;
    for (const struct explained_lines *block = report->explanation; applies && block; block = block->next)
        for (size_t i = 0; i < EXPLAINED_LINES; i++)
            if (block->lines[i].role == ROLE_RESULT)
                ck_assert_msg(!is_verified_without(log, block->first_number + i), "%s is verified without line %zu",
                              path, block->first_number + i);
    tg_report_free(report);
    tg_options_free(options);
}

START_TEST(a_verbose_run_without_one_result_line_is_not_verified)
{
    samples_each(remove_each_result);
    ck_assert_uint_gt(removals, 50);
}
END_TEST

static tg_report *parse_after_a_pass(struct span log, const char *prefix)
{
    struct buffer text = {0};
    buffer_set(&text, span_of("=== test session starts ===\nz.py::test_z PASSED [100%]\n=== 1 passed in 0.01s ===\n"));
    while (log.length) {
        const struct span line = span_head(log, span_head(log, span_find_byte(log, '\n')).length + 1);
        buffer_add_text(&text, prefix);
        buffer_add(&text, line);
        log = span_from(log, line.length);
    }
    tg_report *report = laws_parse(buffer_span(&text), SIZE_MAX, NULL);
    buffer_free(&text);
    return report;
}

static size_t red_tests(const tg_report *report)
{
    size_t count = 0;
    for (size_t i = 0; i < report->runs.count; i++)
        for (size_t t = 0; t < report->runs.items[i]->test_count; t++)
            count += test_is_red(report->runs.items[i], report->runs.items[i]->tests[t]);
    return count;
}

static void compare_with_prefix(const char *path, struct span log)
{
    tg_report *plain = parse_after_a_pass(log, "");
    tg_report *prefixed = parse_after_a_pass(log, "[job-a] ");
    ck_assert_msg(tg_report_verdict(plain, NULL) == tg_report_verdict(prefixed, NULL),
                  "%s has another verdict behind a prefix", path);
    ck_assert_msg(red_tests(plain) == red_tests(prefixed), "%s has other failures behind a prefix", path);
    tg_report_free(plain);
    tg_report_free(prefixed);
}

START_TEST(a_prefix_that_first_comes_after_a_passing_run_changes_no_verdict)
{
    samples_each(compare_with_prefix);
    cases_each(compare_with_prefix);
}
END_TEST

SUITE("job_properties", a_prefix_that_first_comes_after_a_passing_run_changes_no_verdict,
      a_failure_that_survives_is_red_or_gets_a_warning, a_verbose_run_without_one_result_line_is_not_verified)

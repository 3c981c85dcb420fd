#include "../fuzz/laws.h"
#include "base/buffer.h"
#include "model/report.h"
#include "samples.h"
#include "unit.h"

static unsigned next_random(unsigned *state)
{
    *state = *state * 1664525 + 1013904223;
    return *state >> 8;
}

static void obey_laws(const char *path, struct span log, unsigned choice)
{
    const char *const broken = laws_check(log, choice);
    ck_assert_msg(!broken, "%s, choice %u: %s", path, choice, broken);
}

static void check_whole(const char *path, struct span log)
{
    for (unsigned choice = 0; choice < 200; choice += 13)
        obey_laws(path, log, choice);
}

static void check_case(const char *path, struct span log)
{
    obey_laws(path, log, (unsigned)log.length);
}

START_TEST(samples_obey_the_laws)
{
    samples_each(check_whole);
    cases_each(check_case);
}
END_TEST

/* Stretches of the log in a random order, with random bytes between them. */
static void check_shuffled(const char *path, struct span log)
{
    unsigned seed = (unsigned)log.length;
    for (int round = 0; round < 40; round++) {
        struct buffer shuffled = {0};
        for (int part = 0; part < 12; part++) {
            const struct span stretch = span_from(log, next_random(&seed) % log.length);
            buffer_add(&shuffled, span_head(stretch, next_random(&seed) % 600));
            buffer_add_byte(&shuffled, (char)(next_random(&seed) % 2 ? '\n' : next_random(&seed)));
        }
        obey_laws(path, buffer_span(&shuffled), next_random(&seed));
        buffer_free(&shuffled);
    }
}

START_TEST(damaged_samples_obey_the_laws)
{
    samples_each(check_shuffled);
}
END_TEST

/* A test that pytest has called passed can still err in teardown, which a log cut between the two cannot show. */
static bool has_passed(const struct tg_report *whole, const struct tg_test *cut)
{
    for (size_t r = 0; r < whole->runs.count; r++) {
        for (size_t t = 0; t < whole->runs.items[r]->test_count; t++) {
            const struct tg_test *test = whole->runs.items[r]->tests[t];
            const bool errs_later = test->status == TG_ERRORED && strcmp(test->name, "test_catalogue") == 0;
            if (strcmp(test->id, cut->id) == 0 && (test->status == TG_PASSED || errs_later))
                return true;
        }
    }
    return false;
}

static void check_every_cut(const char *path, struct span log)
{
    tg_report *whole = laws_parse(log, SIZE_MAX, NULL);
    size_t gained_at = 0;
    for (size_t length = 1; length < log.length && !gained_at; length++) {
        tg_report *cut = laws_parse(span_head(log, length), SIZE_MAX, NULL);
        gained_at = cut ? 0 : length;
        for (size_t r = 0; cut && r < cut->runs.count; r++)
            for (size_t t = 0; t < cut->runs.items[r]->test_count; t++)
                if (cut->runs.items[r]->tests[t]->status == TG_PASSED &&
                    !has_passed(whole, cut->runs.items[r]->tests[t]))
                    gained_at = length;
        tg_report_free(cut);
    }
    tg_report_free(whole);
    ck_assert_msg(!gained_at, "%s, cut at byte %zu, is refused or gains a pass", path, gained_at);
}

START_TEST(a_cut_log_gains_no_pass)
{
    samples_each(check_every_cut);
}
END_TEST

SUITE("properties", samples_obey_the_laws, damaged_samples_obey_the_laws, a_cut_log_gains_no_pass)

#include "base/clip.h"
#include "base/digests.h"
#include "base/memory.h"
#include "base/pattern.h"
#include "base/stamp.h"
#include "base/table.h"
#include "base/utf8.h"
#include "model/arena.h"
#include "unit.h"

START_TEST(finds_text_at_either_end)
{
    ck_assert_uint_eq(span_find(span_of(" ... a ... "), 0, " ... "), 0);
    ck_assert_uint_eq(span_find(span_of(" ... a ... "), 1, " ... "), 6);
    ck_assert_uint_eq(span_find(span_of("a ..."), 0, " ... "), NOT_FOUND);
    ck_assert_uint_eq(span_find(span_of("ab"), 9, "b"), NOT_FOUND);
}
END_TEST

START_TEST(reads_and_writes_decimals_exactly)
{
    struct span text = span_of("151.984s");
    double value = 0;
    ck_assert(span_take_decimal(&text, &value) && value == 151.984 && span_is(text, "s"));
    struct buffer out = {0};
    const double values[] = {value, 0.1, 2, 0.9999999999, 0.0005};
    for (size_t i = 0; i < sizeof values / sizeof *values; i++) {
        buffer_add_decimal(&out, values[i], 1, 3);
        buffer_add_byte(&out, ' ');
    }
    ck_assert_str_eq(buffer_text(&out), "151.984 0.1 2.0 1.0 0.001 ");
    buffer_free(&out);
}
END_TEST

START_TEST(clips_the_same_however_text_arrives)
{
    const struct span text = span_of("abcd\u00e9fghijklmnopqrstuvwxyz0123456789\u00e9wxyz");
    for (size_t step = 1; step <= text.length; step++) {
        struct clip clip = {.limit = 10};
        for (struct span rest = text; rest.length; rest = span_from(rest, step))
            clip_add(&clip, span_head(rest, step));
        ck_assert(span_is(clip_take(&clip), "abcd [... cut ...] wxyz"));
        clip_free(&clip);
    }
}
END_TEST

START_TEST(keeps_every_key_as_the_table_grows)
{
    struct table table = {0};
    struct arena keys = {0};
    char key[16];
    for (size_t i = 0; i < 2000; i++) {
        snprintf(key, sizeof key, "%zu", i % 1000);
        ck_assert_uint_eq(table_get(&table, span_of(key)), i < 1000 ? NOT_FOUND : i - 1000);
        table_put(&table, span_of(arena_text(&keys, span_of(key))), i);
    }
    ck_assert_uint_eq(table.count, 1000);
    table_free(&table);
    arena_free(&keys);
}
END_TEST

START_TEST(knows_every_digest_as_the_set_grows)
{
    struct digests set = {0};
    /* They start at 0, and all want the first slot or the last. */
    for (uint64_t i = 0; i < 2000; i++)
        ck_assert_int_eq(digests_add(&set, ((i % 1000) << 32) - i % 2), i < 1000);
    digests_free(&set);
    ck_assert(digests_add(&set, 0));
}
END_TEST

START_TEST(reads_stamps_in_any_zone)
{
    struct span text = span_of("2024-03-01T01:30:00,25+02:00 rest");
    double seconds = 0;
    ck_assert(stamp_take(&text, &seconds) && span_is(text, " rest"));
    ck_assert_double_eq(seconds, 1709249400.25);
    struct buffer out = {0};
    stamp_add(&out, seconds);
    ck_assert_str_eq(buffer_text(&out), "2024-02-29T23:30:00Z");
    buffer_free(&out);
    text = span_of("2024-13-01T01:30:00Z");
    ck_assert(!stamp_take(&text, &seconds));
}
END_TEST

START_TEST(reads_a_stamp_the_same_after_any_other)
{
    const char *const stamps[] = {"1970-01-02T00:00:01.5Z", "1970-01-02T00:00:01.2500009Z", "1970-01-02T00:00:01+01:00",
                                  "1970-01-02T00:60:01Z",   "1970-01-03T00:00:01Z",         "1970-01-02T00:00:02"};
    const double expected[] = {86401.5, 86401.25, 82801, -1, 172801, 86402};
    struct stamp_memo memo = {0};
    for (size_t pair = 0; pair < COUNT_OF(stamps) * COUNT_OF(stamps) * 2; pair++) {
        const size_t which = pair % 2 ? pair / 2 % COUNT_OF(stamps) : pair / 2 / COUNT_OF(stamps);
        struct span text = span_of(stamps[which]);
        double seconds = -1;
        ck_assert(stamp_take_next(&memo, &text, &seconds) == !text.length);
        ck_assert_double_eq(seconds, expected[which]);
    }
}
END_TEST

START_TEST(repairs_a_name_that_is_not_utf8)
{
    struct buffer out = {0};
    utf8_add_repaired(&out, span_of("caf\xe9.log"));
    ck_assert_str_eq(buffer_text(&out), "caf\uFFFD.log");
    buffer_free(&out);
}
END_TEST

START_TEST(says_when_a_pattern_gives_up)
{
    struct pattern *pattern = pattern_new("^(?<as>a+)+$", PATTERN_USER, NULL);
    ck_assert(pattern_match(pattern, span_of("aa")) && span_is(pattern_group(pattern, "as"), "aa"));
    ck_assert(!pattern_gave_up(pattern));
    ck_assert(!pattern_match(pattern, span_of("aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaab")));
    ck_assert(pattern_gave_up(pattern));
    pattern_free(pattern);
}
END_TEST

SUITE("base", finds_text_at_either_end, reads_and_writes_decimals_exactly, clips_the_same_however_text_arrives,
      keeps_every_key_as_the_table_grows, knows_every_digest_as_the_set_grows, reads_stamps_in_any_zone,
      reads_a_stamp_the_same_after_any_other, repairs_a_name_that_is_not_utf8, says_when_a_pattern_gives_up)

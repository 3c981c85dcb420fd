#include "unit.h"

#include "testglean.h"

static int found(const char *name)
{
    enum tg_format format = TG_FORMAT_JUNIT;
    return tg_format_find(name, &format) ? (int)format : -1;
}

START_TEST(finds_formats_by_name_and_extension)
{
    const char *const names[] = {"junit", "csv", "jsonl", "summary", "ids", "markdown", "html", "ctrf", "github"};
    for (int format = TG_FORMAT_JUNIT; format <= TG_FORMAT_GITHUB; format++)
        ck_assert_int_eq(found(names[format]), format);
    ck_assert_int_eq(found(".json"), TG_FORMAT_CTRF);
    ck_assert_int_eq(found(".ndjson"), TG_FORMAT_JSONL);
    ck_assert_int_eq(found(".htm"), TG_FORMAT_HTML);
    ck_assert_int_eq(found("xml"), -1);
    ck_assert_int_eq(found(""), -1);
}
END_TEST

START_TEST(knows_what_each_format_can_do)
{
    for (enum tg_format format = TG_FORMAT_JUNIT; format <= TG_FORMAT_GITHUB; format++) {
        ck_assert(tg_format_supports(format, TG_USE_REPORT));
        ck_assert(tg_format_supports(format, TG_USE_MORE) ==
                  (format == TG_FORMAT_CSV || format == TG_FORMAT_JSONL || format == TG_FORMAT_IDS));
    }
    ck_assert(tg_format_supports(TG_FORMAT_SUMMARY, TG_USE_DIFF));
    ck_assert(!tg_format_supports(TG_FORMAT_CTRF, TG_USE_HISTORY));
    ck_assert(!tg_format_supports((enum tg_format)99, TG_USE_REPORT));
}
END_TEST

SUITE("formats", finds_formats_by_name_and_extension, knows_what_each_format_can_do)

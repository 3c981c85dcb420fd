#include "log/log.h"
#include "unit.h"

#include <stdlib.h>

#define AT "2025-03-04T10:11:12.1234567Z "

/* Writes "stream:text|" for each line. A stream is busy from "begin" to "end". */
struct transcript {
    struct buffer text;
    size_t streams;
};

struct listener {
    struct transcript *transcript;
    size_t number;
    bool is_busy;
};

static void *open_listener(void *user, struct span env)
{
    (void)env;
    struct listener *listener = calloc(1, sizeof *listener);
    ck_assert_ptr_nonnull(listener);
    listener->transcript = user;
    listener->number = ++listener->transcript->streams;
    return listener;
}

static enum activity listen_to(void *stream, const struct line *line)
{
    struct listener *listener = stream;
    buffer_format(&listener->transcript->text, "%zu:%.*s|", listener->number, (int)line->text.length, line->text.start);
    listener->is_busy = span_starts(line->text, "begin") || (listener->is_busy && !span_is(line->text, "end"));
    return listener->is_busy ? ACTIVITY_BUSY : ACTIVITY_IDLE;
}

static void close_listener(void *stream, const struct stream_end *end)
{
    (void)end;
    free(stream);
}

static void expect_lines(const char *text, const char *expected)
{
    const size_t steps[] = {SIZE_MAX, 1, 7};
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        struct transcript transcript = {0};
        const struct line_sink sink = {open_listener, listen_to, close_listener, NULL, &transcript};
        struct log *log = log_new("log", options_or_defaults(NULL), &sink);
        for (struct span rest = span_of(text); rest.length; rest = span_from(rest, steps[i]))
            log_feed(log, span_head(rest, steps[i]));
        ck_assert_int_eq(log_finish(log), TG_OK);
        log_free(log);
        ck_assert_str_eq(buffer_text(&transcript.text), expected);
        buffer_free(&transcript.text);
    }
}

START_TEST(splits_at_every_kind_of_line_end)
{
    expect_lines("a\r\n\r\nb\r\r\nname 10%\r20%\nlast", "1:a|1:|1:b|1:name 10%|1:20%|1:last|");
    expect_lines("web | name 10%\r20%\n", "1:name 10%|1:20%|");
}
END_TEST

START_TEST(removes_escapes_but_not_regular_expressions)
{
    expect_lines("\x1b[1;31mred\x1b[0m\x1b]0;title\a\x1b(B \x1b[8mha:////QUJD\x1b[0mnote\n", "1:red note|");
    expect_lines("^[[31mred^[[0m ^[[a-z]+ \xEF\xBB\xBF^[[:alpha:]]\n", "1:red ^[[a-z]+ ^[[:alpha:]]|");
    expect_lines("\x1b_bk;t=1741083072123\aid \x1b_bk;t=1741083073000\aok\n", "1:id ok|");
}
END_TEST

START_TEST(restores_the_spaces_of_a_web_page)
{
    expect_lines("a\u00a0...\u00a0\u00a9\nE  1\u00a0000\n", "1:a ... \u00a9|1:E  1\u00a0000|");
}
END_TEST

START_TEST(strips_each_envelope)
{
    static const char *const prefixes[] = {AT,
                                           ("unit (3.12)\tRun tests\t" AT),
                                           "2025-03-04T10:11:12.123456Z 01O ",
                                           "[2025-03-04T10:11:12.123Z] ",
                                           "10:11:12  ",
                                           "10:11:12 ",
                                           "web-1    | ",
                                           "web-1  | 2025-03-04T10:11:12.123456789Z ",
                                           (AT "web-1  | "),
                                           "#9 12.34 ",
                                           "[pod/t-1/main] ",
                                           "2025-03-04T10:11:12.123456789Z stderr F ",
                                           "python3.12-demo> ",
                                           "2025-03-04T10:11:12,123     ",
                                           "7: ",
                                           "2nd-1  | ",
                                           "[task 2025-03-04T10:11:12.123Z] 10:11:12     INFO -  ",
                                           "2025-03-04T10:11:12,123   web | ",
                                           "[   26s] ",
                                           "2025-03-04 10:11:12.123456 | ",
                                           "10:11:12     INFO -  ",
                                           "travis_time:start:0a1b\r\x1b[0K"};
    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++) {
        char text[400];
        snprintf(text, sizeof text, "%sbegin\n%s  indented\n%s7: a | b\n", prefixes[i], prefixes[i], prefixes[i]);
        expect_lines(text, "1:begin|1:  indented|1:7: a | b|");
    }
}
END_TEST

START_TEST(leaves_what_only_looks_like_a_prefix)
{
    expect_lines("begin\n" AT "x\nweb | x\n7: x\nend\n7: y\n", "1:begin|1:" AT "x|1:web | x|1:7: x|1:end|2:y|");
}
END_TEST

START_TEST(keeps_streams_apart_and_ends_them_with_their_step)
{
    expect_lines("a | begin\nb | x\na   | y\n", "1:begin|2:x|1:y|");
    expect_lines(AT "begin\nunstamped\n" AT "##[error]z\n" AT "##[error]Process completed with exit code 1.\n" AT "x\n",
                 "1:begin|1:unstamped|1:z|2:x|");
}
END_TEST

START_TEST(rejoins_continued_lines)
{
    expect_lines("2025-03-04T10:11:12.123456Z 01O a\x1b[3\n2025-03-04T10:11:12.123456Z 01E between\n"
                 "2025-03-04T10:11:12.123456Z 01O+1mb\n",
                 "1:ab|1:between|");
    expect_lines("2025-03-04T10:11:12.1Z stdout P a\n2025-03-04T10:11:12.1Z stderr F between\n"
                 "2025-03-04T10:11:12.1Z stdout F b\n",
                 "1:ab|1:between|");
}
END_TEST

START_TEST(drops_what_a_wrapper_repeats)
{
    expect_lines("#9 1.5 name \n#9 ...\n#8 0.1 other\n#9 1.5 name ok\n#9 ERROR: failed\n"
                 "------\n > [5/5] RUN test:\n#9 1.5 name ok\n------\nafter\n",
                 "1:name |2:other|1:ok|3:after|");
    expect_lines("#8 ERROR: a\n#9 ERROR: b\n------\n > a:\none\n------\n------\n > b:\ntwo\n------\n------\nafter\n    "
                 "   > Nix\n",
                 "1:after|");
    expect_lines("7: begin\n1/2 Test #7: python ....   Passed\nafter\n", "1:begin|2:after|");
    expect_lines("7: begin\n1/1 Test #7: python ....***Failed\nbegin\n0% tests passed\n", "1:begin|2:0% tests passed|");
}
END_TEST

START_TEST(restores_a_flattened_log_and_no_other)
{
    expect_lines("A title\n" AT "a " AT AT "b", "1:A title|1:a|1:|1:b|");
    expect_lines(AT "a\n" AT "b " AT "c\n", "1:a|1:b " AT "c|");
}
END_TEST

#define TEN "0123456789"
#define SEVENTY TEN TEN TEN TEN TEN TEN TEN
#define BLOCK                                                                                                          \
    "At line:1 char:1\n+ python -m unittest\n+ ~~~~~~\n    + CategoryInfo          : NotSpecified: (a:String) []\n"    \
    "    + FullyQualifiedErrorId : NativeCommandError\n \n"

START_TEST(undoes_powershell)
{
    expect_lines("python : " SEVENTY "\nend\n" BLOCK SEVENTY "012345678\n9 ok\nshort\n" SEVENTY
                 " \n(wrapped.At.a.space)\n",
                 "1:" SEVENTY "end|1:" SEVENTY TEN " ok|1:short|1:" SEVENTY " (wrapped.At.a.space)|");
    expect_lines("cl : a warning\nnext\n", "1:cl : a warning|1:next|");
}
END_TEST

SUITE("log", splits_at_every_kind_of_line_end, removes_escapes_but_not_regular_expressions,
      restores_the_spaces_of_a_web_page, strips_each_envelope, leaves_what_only_looks_like_a_prefix,
      keeps_streams_apart_and_ends_them_with_their_step, rejoins_continued_lines, drops_what_a_wrapper_repeats,
      restores_a_flattened_log_and_no_other, undoes_powershell)

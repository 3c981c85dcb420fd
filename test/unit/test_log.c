#include "base/memory.h"
#include "log/log.h"
#include "log/match.h"
#include "unit.h"

#include <stdlib.h>

#define AT "2025-03-04T10:11:12.1234567Z "

/* Writes "stream:text|" for each line, "stream=env|" for a stream with an env, and "stream FAILED@line reason|" for an
 * end that is not quiet. A stream is busy from "begin" to "end". */
struct transcript {
    struct buffer text;
    struct buffer explained;
    size_t streams;
    struct line_clock clock; /* of the latest line */
};

struct listener {
    struct transcript *transcript;
    size_t number;
    bool is_busy;
};

static void *open_listener(void *user, struct span env)
{
    struct listener *listener = calloc(1, sizeof *listener);
    ck_assert_ptr_nonnull(listener);
    listener->transcript = user;
    listener->number = ++listener->transcript->streams;
    if (env.length)
        buffer_format(&listener->transcript->text, "%zu=%.*s|", listener->number, (int)env.length, env.start);
    return listener;
}

static enum activity listen_to(void *stream, const struct line *line)
{
    struct listener *listener = stream;
    buffer_format(&listener->transcript->text, "%zu:%.*s%s|", listener->number, (int)line->text.length,
                  line->text.start, line->may_be_cut ? "<cut>" : "");
    listener->transcript->clock = line->clock;
    listener->is_busy = span_starts(line->text, "begin") || (listener->is_busy && !span_is(line->text, "end"));
    return listener->is_busy ? ACTIVITY_BUSY : ACTIVITY_IDLE;
}

static void close_listener(void *stream, const struct stream_end *end)
{
    struct listener *listener = stream;
    if (end->kind != END_QUIET)
        buffer_format(&listener->transcript->text, "%zu %s@%zu %.*s|", listener->number,
                      end->kind == END_FAILED ? "FAILED" : "STOPPED", end->line, (int)end->reason.length,
                      end->reason.start);
    free(listener);
}

static void explain(void *user, size_t number, struct span text, enum role role, const char *rule)
{
    struct transcript *transcript = user;
    buffer_format(&transcript->explained, "%zu %s (%s) %.*s|", number, role_name(role), rule, (int)text.length,
                  text.start);
}

/* The anchors of these tests are "begin" and "result" at the end of a line, and a line of dots. */
static struct anchor find_anchor(void *user, struct span text)
{
    (void)user;
    if (text.length && span_count_leading(text, ".") == text.length)
        return (struct anchor){0, true, true, false};
    return span_chop(&text, "begin") || span_chop(&text, "result") ? (struct anchor){text.length, true, true, false}
                                                                   : NO_ANCHOR;
}

static struct transcript transcribe(const char *text, size_t step, const tg_options *options)
{
    struct transcript transcript = {0};
    const struct line_sink sink = {open_listener, listen_to,   close_listener, explain,
                                   &transcript,   find_anchor, NULL,           SIZE_MAX};
    struct log *log = log_new("log", options_or_defaults(options), &sink);
    for (struct span rest = span_of(text); rest.length; rest = span_from(rest, step))
        log_feed(log, span_head(rest, step));
    log_finish(log, &QUIET_END);
    log_free(log);
    return transcript;
}

static void free_transcript(struct transcript *transcript)
{
    buffer_free(&transcript->text);
    buffer_free(&transcript->explained);
}

static void expect_lines(const char *text, const char *expected)
{
    const size_t steps[] = {SIZE_MAX, 1, 7};
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        struct transcript transcript = transcribe(text, steps[i], NULL);
        ck_assert_str_eq(buffer_text(&transcript.text), expected);
        free_transcript(&transcript);
    }
}

static void expect_explained(const char *text, const char *expected)
{
    struct transcript transcript = transcribe(text, SIZE_MAX, NULL);
    ck_assert_str_eq(buffer_text(&transcript.explained), expected);
    free_transcript(&transcript);
}

/* How the first stream ends: "FAILED@3", or "" for quietly. */
static void expect_end(const char *text, const char *expected)
{
    struct transcript transcript = transcribe(text, SIZE_MAX, NULL);
    const struct span all = buffer_span(&transcript.text);
    const struct span end = span_from(span_from(all, span_find(all, 0, "|1 ")), 3);
    ck_assert_msg(span_is(span_head(end, span_find_byte(end, ' ')), expected), "%s", buffer_text(&transcript.text));
    free_transcript(&transcript);
}

START_TEST(splits_at_every_kind_of_line_end)
{
    expect_lines("a\r\n\r\nb\r\r\nname 10%\r20%\nlast", "1:a|1:|1:b|1:name 10%|1:20%|1:last|");
    expect_lines("web | name 10%\r20%\n", "1=web|1:name 10%|1:20%|");
}
END_TEST

START_TEST(numbers_lines_by_cr_only_in_a_log_without_lf)
{
    expect_lines("a\r\rb\r", "1:a|1:|1:b|");
    expect_explained("a\r\r[Pipeline] }\r", "3 marker (Jenkins) [Pipeline] }|");
    expect_explained("a\r\r[Pipeline] }\n", "1 marker (Jenkins) [Pipeline] }|");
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
        struct transcript transcript = transcribe(text, SIZE_MAX, NULL);
        ck_assert_msg(span_ends(buffer_span(&transcript.text), "1:begin|1:  indented|1:7: a | b|"), "%s",
                      buffer_text(&transcript.text));
        free_transcript(&transcript);
    }
}
END_TEST

START_TEST(leaves_what_only_looks_like_a_prefix)
{
    expect_lines("begin\n" AT "x\nweb | x\n7: x\nend\n#7 0.1 y\n", "1:begin|1:" AT "x|1:web | x|1:7: x|1:end|2:y|");
}
END_TEST

START_TEST(keeps_streams_apart_and_ends_them_with_their_step)
{
    expect_lines("a | begin\nb | x\na   | y\n", "1=a|1:begin|2=b|2:x|1:y|");
    expect_lines(AT "begin\nunstamped\n" AT "##[error]z\n" AT "##[error]Process completed with exit code 1.\n" AT "x\n",
                 "1:begin|1:unstamped|1:z|1 FAILED@4 Process completed with exit code 1.|2:x|");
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
                 "1:name |2:other|1:ok|1 FAILED@5 #9 ERROR: failed|3:after|");
    expect_lines("#8 ERROR: a\n#9 ERROR: b\n------\n > a:\none\n------\n------\n > b:\ntwo\n------\n------\nafter\n",
                 "1:after|");
    expect_lines("    Start 7: a\n7: begin\n1/2 Test #7: a ....   Passed\nafter\n",
                 "1:    Start 7: a|2:begin|1:after|");
    expect_lines("    Start 7: a\n7: begin\n1/1 Test #7: python ....***Failed\nbegin\n0% tests passed\n",
                 "1:    Start 7: a|2:begin|2 FAILED@3 1/1 Test #7: python ....***Failed|1:0% tests passed|");
}
END_TEST

START_TEST(reads_a_tail_that_is_the_only_copy)
{
#define NIX_FAILED "error: builder for '/nix/store/abc-python3.13-demo-1.4.drv' failed with exit code 1;"
    expect_lines(NIX_FAILED "\n       > begin\n", "1:" NIX_FAILED "|2:begin|2 FAILED@1 " NIX_FAILED "|");
    expect_lines("python3.13-demo> begin\n" NIX_FAILED "\n       > begin\n",
                 "1:begin|1 FAILED@2 " NIX_FAILED "|2:" NIX_FAILED "|");
    expect_lines("begin\n" NIX_FAILED "\n       > begin\n", "1:begin|1:" NIX_FAILED "|1 FAILED@2 " NIX_FAILED "|");
    expect_lines("begin\nend\nthis derivation will be built:\n       > begin\n",
                 "1:begin|1:end|1:this derivation will be built:|2:begin|");
    expect_lines("1/1 Test #7: py ***Timeout\nbegin\n0% tests passed\n",
                 "1:begin|1 STOPPED@1 1/1 Test #7: py ***Timeout|2:0% tests passed|");
}
END_TEST

START_TEST(drops_our_own_annotations_and_no_others)
{
    expect_lines(AT "##[error]why\nIn the log: a:1\n\nbegin\n" AT "after\n", "1:why|1:after|");
    expect_lines(AT "##[error]why\nbegin\n", "1:why|1:begin|");
}
END_TEST

START_TEST(names_the_env_of_a_job_or_service)
{
    expect_lines("unit (3.12)\tTest\t" AT "a\nunit (3.12)\tTest\tb\nunit (3.12)\tTest\t" AT "#9 1.0 c\n"
                 "unit (3.12)\tTest\t" AT "web-1 | d\n",
                 "1=unit (3.12)|1:a|1:b|2=unit (3.12)|2:c|3=web-1|3:d|");
    expect_lines("loaf\tgrams\tprice\n", "1:loaf\tgrams\tprice|");
}
END_TEST

START_TEST(leaves_the_lines_of_tox_and_nox_whole)
{
    expect_lines("\r\x1b[K\r\u2819 [2/2] py311 | py312\r\x1b[Kpy311: commands[0]> pytest\nnox > pytest\nbegin\n",
                 "1:|1:|1:\u2819 [2/2] py311 | py312|1:py311: commands[0]> pytest|1:nox > pytest|1:begin|");
}
END_TEST

START_TEST(says_why_a_stream_ended)
{
    static const char *const cases[][2] = {
        {AT "begin\n" AT "##[error]The operation was canceled.\n", "STOPPED@2"},
        {AT "begin\n" AT "##[error]The action 'Test' has timed out after 5 minutes.\n", "STOPPED@2"},
        {AT "web | begin\n" AT "##[error]Process completed with exit code 2.\n", "FAILED@2"},
        {AT "begin\n" AT "##[error]Bash exited with code '137'.\n" AT "##[section]Finishing: Test\n", "FAILED@2"},
        {"begin\nsection_end:1:step_script\r\x1b[0Ksection_start:1:after_script\nx\nERROR: Job failed: exit code 1\n",
         "FAILED@4"},
        {"begin\nWARNING: step_script could not run to completion\nsection_end:1:step_script\n", "STOPPED@2"},
        {"begin\nSending interrupt signal to process\nscript returned exit code 143\n[Pipeline] sh\n", "STOPPED@2"},
        {"begin\n[Pipeline] }\nERROR: script returned exit code 1\n", "FAILED@3"},
        {"begin\nBuild step 'Execute shell' marked build as failure\n", "FAILED@2"},
        {"begin\ntravis_time:end:1\r\x1b[0K\nThe command \"pytest \"a\"\" exited with 137.\n", "FAILED@3"},
        {"begin\nNo output has been received in the last 10m0s, this potentially\n", "STOPPED@2"},
        {"begin\n\U0001F6A8 Error: The command exited with status 1\n", "FAILED@2"},
        {"begin\nToo long with no output (exceeded 10m0s): context deadline exceeded\n", "STOPPED@2"},
        {"#9 0.1 begin\n#9 CANCELED\n", "STOPPED@2"},
        {"web-1  | begin\nweb-1 exited with code 137\n", "FAILED@2"},
        {"begin\nE: Build killed with signal TERM after 150 minutes of inactivity\n", "STOPPED@2"},
        {"begin\nerror: Bad exit status from /var/tmp/rpm-tmp.a (%check)\n", "FAILED@2"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_end(cases[i][0], cases[i][1]);
}
END_TEST

START_TEST(blames_no_other_step_and_believes_no_test)
{
    static const char *const logs[] = {
        AT "begin\n" AT "shell: /usr/bin/bash -e {0}\n" AT "##[error]Process completed with exit code 1.\n",
        "begin\n[Pipeline] sh\nERROR: script returned exit code 1\n",
        ("begin\ntravis_time:end:1\nThe command \"a\" exited with 0.\n"
         "travis_time:end:2\nThe command \"b\" exited with 1.\n"),
        "web-1  | begin\ndb-1   | x\ndb-1 exited with code 1\nweb-1 exited with code 0\n",
        "begin\nBuild was aborted\nresult\n",
        "begin\nERROR: Job failed: exit code 1\nsection_end:1:step_script\nJob succeeded\n",
        "begin\n##[error]Process completed with exit code 1.\nresult\n1/1 Test #7: py ***Failed\n",
    };
    for (size_t i = 0; i < COUNT_OF(logs); i++)
        expect_end(logs[i], "");
}
END_TEST

START_TEST(lets_a_step_begin_beside_an_open_run)
{
    expect_lines("a | begin\nb | x\n[Pipeline] sh\na | result\n", "1=a|1:begin|2=b|2:x|3:[Pipeline] sh|1:result|");
}
END_TEST

START_TEST(explains_each_line_that_reaches_no_stream)
{
    expect_explained(AT "##[endgroup]\n2025-03-04T10:11:12.1Z stdout P a\n2025-03-04T10:11:12.1Z stdout F b\n"
                        "demo> a\n       > a\n",
                     "3 joined (CRI) 2025-03-04T10:11:12.1Z stdout F b|1 marker (GitHub, Azure) ##[endgroup]|"
                     "5 echo (Nix)        > a|");
}
END_TEST

START_TEST(stamps_a_live_log)
{
    struct tg_options options = *options_or_defaults(NULL);
    options.live = true;
    struct transcript transcript = transcribe("a\n", 1, &options);
    ck_assert(transcript.clock.time >= 0 && transcript.clock.wall < 0 && !transcript.clock.early);
    free_transcript(&transcript);
}
END_TEST

static void add_example(struct buffer *text, const char *shape)
{
    static const char *const fields[][2] = {{"T%,", "2025-03-04T10:11:12,123"},
                                            {"T", "2025-03-04T10:11:12Z"},
                                            {"t", "10:11:12"},
                                            {"e", "1.5"},
                                            {"h", "out"},
                                            {"g", "01O"},
                                            {"n", "web"},
                                            {"d", "7"},
                                            {"a", "a b"},
                                            {"x", "/nix/store/abc-demo-1.drv"},
                                            {"c", "12"},
                                            {"w", "word"},
                                            {"_", "  "},
                                            {"*", "any text"},
                                            {"$", ""},
                                            {"+", "+"},
                                            {"p", "F"},
                                            {"%", "%"}};
    for (struct span rest = span_of(shape); rest.length;) {
        if (!span_skip(&rest, "%")) {
            buffer_add(text, span_head(rest, 1));
            rest = span_from(rest, 1);
            continue;
        }
        size_t i = 0;
        while (i < COUNT_OF(fields) && !span_skip(&rest, fields[i][0]))
            i++;
        ck_assert_msg(i < COUNT_OF(fields), "unknown field in \"%s\"", shape);
        buffer_add_text(text, fields[i][1]);
    }
}

static void expect_each_row_found(const struct envelope *rows, size_t count)
{
    struct envelope_index *index = envelope_index_new(rows, count);
    for (size_t i = 0; i < count; i++) {
        struct buffer text = {0};
        add_example(&text, rows[i].shape);
        buffer_add_text(&text, rows[i].action == ENVELOPE_STRIP ? "text" : "");
        struct envelope_match match;
        ck_assert_msg(envelope_find(index, rows[i].traits & ENVELOPE_AWAITED ? ROWS_AWAITED : ROWS_ALL,
                                    buffer_span(&text), &match) &&
                          match.envelope == &rows[i],
                      "\"%s\" never matches", rows[i].shape);
        buffer_free(&text);
    }
    envelope_index_free(index);
}

START_TEST(every_row_can_match)
{
    expect_each_row_found(envelopes, envelope_count);
    const struct envelope others[] = {{"", "%w: out: ", ENVELOPE_STRIP, 0}, {"", "%*> ", ENVELOPE_STRIP, 0}};
    expect_each_row_found(others, COUNT_OF(others));
}
END_TEST

START_TEST(learns_a_prefix_for_the_lines_before_its_anchor_too)
{
    expect_lines("title\n[9.9 INFO] a\n[9.9 INFO]\n[10.0 ERROR] begin\n[10.1 INFO]   b\n[docs] c\n",
                 "1:title|2:a|2:|2:begin|2:  b|1:[docs] c|");
    expect_explained("Mar 04 10:11:12 py311 make[47]: a\nMar 04 10:11:13 py311 make[47]: begin\n",
                     "1 text (prefix <date> <n> <time> py311 make[<n>]:) |");
}
END_TEST

START_TEST(tells_the_number_of_a_stream_from_a_count)
{
    expect_lines("[w-1] begin\n[w-2] begin\n[w-1] a\n[w-2] b\n[w-2] c\n[w-1] d\n", "1:begin|2:begin|1:a|2:b|2:c|1:d|");
    expect_lines("0: begin\n1: begin\n0: a\n1: b\n1: c\n0: d\n", "1:begin|2:begin|1:a|2:b|2:c|1:d|");
    expect_lines("8: begin\n9: a\n10: b\n", "1:begin|1:a|1:b|");
    expect_lines("u.py:446: begin\nu.py:444: a\nu.py:446: b\n", "1:begin|1:a|1:b|");
    expect_lines("stdout> begin\nstderr> a\n", "1:begin|1:a|");
}
END_TEST

START_TEST(learns_nothing_from_what_a_test_prints)
{
    expect_lines("begin\n[a] result\n[a] result\n[a] b\n", "1:begin|1:[a] result|1:[a] result|1:[a] b|");
    expect_lines("..[a] b\n[a] result\n[a] result\n[a] b\n", "1:..[a] b|1:[a] result|1:[a] result|1:[a] b|");
    expect_lines("1s result\n2s result\n3s result\nresult\n", "1:1s result|1:2s result|1:3s result|1:result|");
    expect_lines(".result\n.a\n.b\n", "1:.result|1:.a|1:.b|");
    expect_lines("a\nb\nonce: result\nc\n", "1:a|1:b|1:once: result|1:c|");
    expect_lines("the result\nthe result\nthe result\n", "1:the result|1:the result|1:the result|");
}
END_TEST

START_TEST(keeps_a_run_together_whose_report_has_no_prefix)
{
    expect_lines("[1/3] begin\n[2/3] a\n[3/3] b\nresult\nend\nafter\n", "1:begin|1:a|1:b|1:result|1:end|2:after|");
}
END_TEST

START_TEST(unwraps_the_records_of_docker)
{
#define RECORD(text, stream) "{\"log\":\"" text "\",\"stream\":\"" stream "\",\"time\":\"2025-03-04T10:11:12.1Z\"}\n"
    expect_lines(RECORD("\\u001b[1m\\\"a", "stdout") RECORD("between\\r\\n", "stderr")
                     RECORD("b\\\"\\n", "stdout") "{\"log\":\n",
                 "1:\"ab\"|1:between|1:{\"log\":|");
    expect_lines("begin\n{\"log\":\"a\\n\",\"stream\":\"stdout\",\"time\":\"0\"}\n",
                 "1:begin|1:{\"log\":\"a\\n\",\"stream\":\"stdout\",\"time\":\"0\"}|");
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
    expect_lines("python : " SEVENTY "\n" TEN "end\n" BLOCK SEVENTY "012345678\n9 ok\nshort\n" SEVENTY
                 " \n(wrapped.At.a.space)\n",
                 "1:" SEVENTY TEN "end|1:" SEVENTY TEN " ok|1:short|1:" SEVENTY " (wrapped.At.a.space)|");
    expect_lines("cl : a warning\nnext\n", "1:cl : a warning|1:next|");
}
END_TEST

START_TEST(takes_the_width_of_a_narrow_pane_from_the_block)
{
    expect_lines("python : a long \nline\nAt line:1 char:1\n+ python\n    + CategoryInfo   \n   : NotSpecified\n"
                 "    + FullyQualified \n   ErrorId : Native  \n  CommandError\n \n" TEN TEN "0\n1\n"
                 "words that fill a row\nnext\n",
                 "1:a long line|1:" TEN TEN "01|1:words that fill a row|1:next|");
}
END_TEST

START_TEST(says_which_lines_may_be_cut)
{
    expect_lines("python : a\n" BLOCK SEVENTY "0123456\nmore\n", "1:a|1:" SEVENTY "0123456more<cut>|");
    expect_lines("python : a\nAt line:1 char:1\n+ python\n    + CategoryInfo\n   : NotSpecified\n"
                 "    + FullyQualifiedErrorId : NativeCommandError\n\na name of some size\n(and.its.owner)\n",
                 "1:a|1:a name of some size<cut>|1:(and.its.owner)|");
    expect_lines("=" SEVENTY "=\nbegin\nid " SEVENTY "\nrest\n", "1:=" SEVENTY "=|1:begin|1:id " SEVENTY "|1:rest|");
#define FORTY_DOTS "........................................"
    expect_lines("begin\n" FORTY_DOTS FORTY_DOTS "\nid " SEVENTY "0123456\nrest\n",
                 "1:begin|1:" FORTY_DOTS FORTY_DOTS "|1:id " SEVENTY "0123456<cut>|1:rest|");
}
END_TEST

START_TEST(rejoins_what_a_terminal_wrapped)
{
    expect_lines("begin\n" SEVENTY "res\nult\n" SEVENTY "mes\nsage\n",
                 "1:begin|1:" SEVENTY "result|1:" SEVENTY "message|");
    expect_lines("begin\n" SEVENTY "0123\n" SEVENTY "res\nult\n", "1:begin|1:" SEVENTY "0123|1:" SEVENTY "res|1:ult|");
}
END_TEST

SUITE("log", splits_at_every_kind_of_line_end, removes_escapes_but_not_regular_expressions,
      restores_the_spaces_of_a_web_page, strips_each_envelope, leaves_what_only_looks_like_a_prefix,
      keeps_streams_apart_and_ends_them_with_their_step, rejoins_continued_lines, drops_what_a_wrapper_repeats,
      reads_a_tail_that_is_the_only_copy, drops_our_own_annotations_and_no_others, names_the_env_of_a_job_or_service,
      leaves_the_lines_of_tox_and_nox_whole, says_why_a_stream_ended, blames_no_other_step_and_believes_no_test,
      explains_each_line_that_reaches_no_stream, stamps_a_live_log, lets_a_step_begin_beside_an_open_run,
      numbers_lines_by_cr_only_in_a_log_without_lf, every_row_can_match,
      learns_a_prefix_for_the_lines_before_its_anchor_too, tells_the_number_of_a_stream_from_a_count,
      learns_nothing_from_what_a_test_prints, keeps_a_run_together_whose_report_has_no_prefix,
      unwraps_the_records_of_docker, restores_a_flattened_log_and_no_other, undoes_powershell,
      takes_the_width_of_a_narrow_pane_from_the_block, says_which_lines_may_be_cut, rejoins_what_a_terminal_wrapped)

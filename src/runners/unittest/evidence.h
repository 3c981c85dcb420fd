/* What has been seen of one run. Much of it is ambiguous until the closing counts arrive; settle.h decides. */
#ifndef RUNNERS_UNITTEST_EVIDENCE_H
#define RUNNERS_UNITTEST_EVIDENCE_H

#include "runners/stopwatch.h"
#include "runners/unittest/verdict.h"

enum entry_kind {
    ENTRY_TEST,
    ENTRY_FIXTURE,
    ENTRY_GLUED,  /* named after other text on its line */
    ENTRY_BARE,   /* "anything ... ok": nose's test, or somebody's output */
    ENTRY_REPEAT, /* since 3.11 a test's second verdict repeats its name, and so does a second execution */
    ENTRY_GONE,   /* settled as no test of its own */
};

/* A name in the progress lines, and the verdicts that followed it. */
struct entry {
    struct tg_test *test; /* its status is that of the best verdict other than FAIL and ERROR, by `fit` */
    const char *later_reason;
    uint32_t fail_lines;
    uint32_t error_lines;
    uint32_t skips;       /* its own and its subtests' */
    uint32_t later_skips; /* after its verdict: its subtests', or the nameless ones of later classes */
    uint32_t verdicts;    /* whole ones */
    enum entry_kind kind;
    enum fit fit;
    enum fit bad_fit;
    enum tg_status last_verdict;
    enum tg_status calm; /* the test's status before its blocks landed */
    bool repeats_name : 1;
    bool has_later_ok : 1; /* after a verdict that outranks it */
    bool ok_is_a_word : 1; /* "connecting ... ok" is more like output than "no line breakok" is */
    bool may_quote_ok : 1; /* its verdict follows a second " ... ", which is its docstring's or its output's */
    bool has_subtests : 1;
    bool is_vague : 1;     /* absltest has one word for ok and expected failure, and one for all that is red */
    bool mirrors : 1;      /* under -b, its output follows its verdict */
    bool is_retried : 1;   /* PyTorch said so */
    bool is_set_aside : 1; /* and counted this attempt as an expected failure or an unexpected success */
    bool has_block : 1;
    bool is_undecided : 1; /* it has neither a block nor a calm verdict */
};

/* One traceback, under "FAIL: name" or "ERROR: name", or a line "UNEXPECTED SUCCESS: name". */
struct block {
    struct tg_test *test;
    const char *heading;
    size_t previous_live; /* index of the nearest earlier block that is not nested, or NOT_FOUND */
    size_t next_of_test;  /* while settling */
    bool is_subtest;
    bool is_fixture;
    bool is_nested; /* part of the text of the block before: a test's failure quoted another run */
};

struct evidence {
    struct entry *entries;
    size_t entry_count;
    struct block *blocks;
    size_t block_count;
    struct tg_test **timed; /* from --durations: an id and a duration each */
    size_t timed_count;
    size_t leading_skips;   /* nameless ones before the first entry */
    const char *module;     /* or NULL */
    bool is_timed;          /* xmlrunner, which prints only a test's last verdict */
    bool starts_in_mirror;  /* -b showed output before the first entry */
    bool bare_lines_end_it; /* nothing stands between the last bare entry and the report */
    struct stopwatch watch;
};

/* Under -b a failing test's output is shown twice below one of these: at once, and again after its traceback. */
static inline bool starts_captured_output(struct span text)
{
    text = span_trim_end(text);
    return span_is(text, "Stdout:") || span_is(text, "Stderr:");
}

static inline bool entry_has_whole_verdict(const struct entry *entry)
{
    return entry->verdicts || entry->is_retried;
}

static inline bool entry_has_verdict(const struct entry *entry)
{
    return entry->fit != FIT_NONE || entry->bad_fit != FIT_NONE;
}

#endif

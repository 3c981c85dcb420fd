/* Each test's result. Any word after its name may be output that looks like one, so a bad one counts only with its
 * section, wherever the report is whole. */
#include "base/memory.h"
#include "runners/unittest/dialects/dialects.h"
#include "runners/unittest/unittest.h"

static const char no_result[] = "the log shows no result for this test";

/* What has followed one name. */
struct results {
    struct result good; /* the most convincing that is neither FAIL nor ERROR */
    enum result_place bad_place;
    size_t bad_words[2]; /* ERROR and FAIL */
    bool ends_badly;     /* its last that stood alone was one of those */
    size_t skips;        /* its own and its subtests' */
    size_t later_skips;  /* after its result: its subtests', or the nameless ones of later classes */
    struct result later_skip;
    size_t line;  /* of its latest, or NOT_FOUND */
    size_t retry; /* the line that announces another attempt, or NOT_FOUND */
    double duration;
    bool has_sure_one;
    bool has_subtests;
    bool has_named_failure;
    bool has_later_ok;
    bool has_ok_within;
};

/* Before 3.11 a skipped class prints a result without a name. Later versions do so only after the two results that
 * leave the runner unaware that it has ended the line. "connecting ... ok" is more like output than "no breakok" is. */
static bool may_be_followed_by_nameless(const struct unittest *unittest, const struct results *results)
{
    const struct result *good = &results->good;
    if (unittest->names_each_result)
        return good->place >= RESULT_AT_END && (good->status == TG_XFAILED || good->status == TG_XPASSED);
    return (good->place >= RESULT_AT_END && !(good->status == TG_PASSED && span_last(good->before) == ' ')) ||
           results->bad_place == RESULT_ALONE;
}

/* False if it is output after all. */
static bool add_result(struct unittest *unittest, struct results *results, const struct result *result)
{
    /* Fixtures print "ok" and words end in it by chance; not so with "expected failure". */
    const bool is_distinct = result->status != TG_PASSED || result->duration >= 0;
    results->has_ok_within |= result->place == RESULT_WITHIN;
    if (result->place <= RESULT_WITHIN ||
        (unittest->is_timed && result->duration < 0 && result->status != TG_SKIPPED) ||
        (!is_distinct && results->has_sure_one && results->good.place && result->place != RESULT_ALONE))
        return false;
    unittest->is_timed |= result->duration >= 0;
    results->duration = result->duration >= 0 ? result->duration : results->duration;
    if (status_is_bad(result->status)) {
        results->bad_words[result->status == TG_FAILED]++;
        results->bad_place = result->place > results->bad_place ? result->place : results->bad_place;
    } else if (result->status == TG_SKIPPED && result->duration < 0 && may_be_followed_by_nameless(unittest, results)) {
        results->later_skip = results->later_skips++ ? results->later_skip : *result;
    } else if (!is_distinct && results->good.place >= RESULT_AT_END && results->good.status != TG_PASSED) {
        results->has_later_ok |= result->place == RESULT_ALONE;
    } else if (result->place >= results->good.place || is_distinct) {
        results->good = *result;
        results->has_later_ok = result->may_be_pass;
        results->skips = (results->has_subtests ? results->skips : 0) + (result->status == TG_SKIPPED);
        results->later_skips = is_distinct || result->place == RESULT_ALONE ? 0 : results->later_skips;
    }
    results->has_sure_one |= result->place == RESULT_ALONE;
    results->ends_badly = result->place == RESULT_ALONE ? status_is_bad(result->status) : results->ends_badly;
    return true;
}

/* The test was still running at its first subtest, so what passed for its result was output. */
static void add_named_result(struct results *results, const struct test_line *line)
{
    if (line->is_subtest && !results->has_subtests)
        *results = (struct results){.retry = NOT_FOUND, .duration = -1, .has_subtests = true};
    results->has_sure_one = true;
    results->ends_badly = status_is_bad(line->result.status);
    if (results->ends_badly) {
        results->bad_words[line->result.status == TG_FAILED]++;
        results->bad_place = RESULT_ALONE;
        results->has_named_failure = true;
    } else if (results->good.place < RESULT_ALONE || results->good.status == TG_PASSED) {
        results->good = line->result;
    }
    results->skips += line->result.status == TG_SKIPPED;
}

/* Returns the last line that goes with it. */
static size_t read_line(struct unittest *unittest, struct results *results, const struct tg_test *test, size_t index)
{
    const struct range *range = unittest->range;
    const enum role role = range_line(range, index)->role;
    const struct shape *const shape = range_shape(range, index);
    struct entry entry;
    if (role == ROLE_SUBTEST && unittest_read_entry(unittest, index, &entry)) {
        add_named_result(results, &entry.line);
        results->line = entry.last;
        range_mark_lines(range, index, entry.last + 1, entry.line.is_subtest ? ROLE_SUBTEST : ROLE_RESULT, test->id);
        return entry.last;
    }
    if (shape == &unittest_shapes[PYTORCH_RETRY] &&
        span_is(builder_group(unittest->builder, index, "name"), test->name)) {
        results->retry = index;
        range_mark(range, index, ROLE_RETRY, test->id);
    } else if (role <= ROLE_OUTPUT && !range_quotes(range, index) && results->retry == NOT_FOUND) {
        struct result result = unittest->is_absltest ? absltest_result(unittest->builder, index, test)
                                                     : result_read(range_text(range, index));
        /* The reason for a skip can take several lines, and then the last has the duration. */
        struct span text = span_trim_end(range_text(range, index));
        if (unittest->is_timed && results->good.status == TG_SKIPPED && results->duration < 0 &&
            result_chop_duration(&text, &results->duration))
            result.place = RESULT_NONE;
        const bool is_result = add_result(unittest, results, &result);
        results->line = is_result ? index : results->line;
        range_mark(range, index,
                   is_result && (result.place == RESULT_ALONE || result.duration >= 0) ? ROLE_RESULT : ROLE_OUTPUT,
                   test->id);
    }
    return index;
}

/* Returns whether it took any. A runner that prints one word for a test has no word for each section, and before 3.11 a
 * subtest has none. */
static bool take_sections(struct unittest *unittest, struct tg_test *test, struct results *results)
{
    const bool has_one_word = unittest->is_timed || unittest->is_absltest;
    const bool is_red = results->bad_place || results->good.status == TG_XPASSED;
    bool has_any = false;
    if (!is_red && (has_one_word ? unittest->is_timed && !results->good.place : results->good.place == RESULT_ALONE))
        return false;
    for (size_t kind = 0; kind < 2; kind++) {
        size_t words = results->bad_words[kind] + (kind && results->good.status == TG_XPASSED);
        for (const struct section *section;
             (words || !unittest->names_each_result || has_one_word) &&
             (section = unittest_take_section(unittest, test, kind ? TG_FAILED : TG_ERRORED,
                                              has_one_word ? !is_red : !words));) {
            words -= words && (unittest->names_each_result || !section->is_of_subtest);
            has_any = true;
        }
        unittest->spare_errors += kind ? 0 : words;
    }
    return has_any;
}

static void add_doubt(struct unittest *unittest, struct doubt doubt)
{
    struct doubt *all = memory_grow(unittest->doubts, unittest->doubt_count, &unittest->doubt_capacity, sizeof *all);
    if (all) {
        unittest->doubts = all;
        all[unittest->doubt_count++] = doubt;
    }
}

/* For a test that has no section. A nameless ERROR after its result is a fixture's, unless the class goes on. */
static void decide_status(struct unittest *unittest, struct tg_test *test, const struct results *results,
                          bool ends_class)
{
    struct arena *arena = unittest->builder->assembly->arena;
    const enum tg_status bad = results->bad_words[1] ? TG_FAILED : TG_ERRORED;
    const bool is_surely_good =
        results->good.place >= results->bad_place && results->has_sure_one && !results->has_named_failure &&
        !results->has_subtests &&
        (!results->ends_badly || (!unittest->names_each_result && bad == TG_ERRORED && ends_class));
    test->status = results->good.status;
    if (results->bad_place && !unittest->is_report_whole && !is_surely_good) {
        test->status = bad;
        unittest->found[TG_FAILED] += results->bad_words[1];
        unittest->found[TG_ERRORED] += results->bad_words[0];
    } else if (results->bad_place == RESULT_ALONE && unittest->is_absltest) {
        test->status = TG_XPASSED;
        unittest->found[TG_XPASSED]++;
    } else if (!results->good.place) {
        const bool may_have_subtests = !unittest->is_report_whole && !unittest->names_each_result;
        test->status = results->bad_place == RESULT_ALONE ? bad : may_have_subtests ? TG_FAILED : TG_ERRORED;
        test_edit(arena, test)->message =
            may_have_subtests ? "the log shows no result for this test, as when its subtests fail" : no_result;
        add_doubt(unittest, (struct doubt){test, results->bad_place == RESULT_ALONE ? DOUBT_NO_SECTION
                                                 : results->has_ok_within           ? DOUBT_OK_WITHIN
                                                                                    : DOUBT_NO_RESULT});
    } else if (results->has_later_ok) {
        add_doubt(unittest, (struct doubt){test, DOUBT_LATER_OK});
    }
    if (test->status == TG_SKIPPED && results->good.reason.length) {
        struct buffer *reason = &unittest->builder->assembly->scratch;
        reason->length = 0;
        result_add_reason(reason, &results->good);
        test_set_message(unittest->builder->assembly, test, span_trim(buffer_span(reason)));
    }
}

static void count_results(struct unittest *unittest, const struct tg_test *test, const struct results *results,
                          bool is_fixture)
{
    unittest->tests += !is_fixture;
    unittest->skipped_tests += test->status == TG_SKIPPED && !is_fixture;
    unittest->nameless_skips += results->later_skips;
    unittest->found[TG_SKIPPED] += results->skips + results->later_skips;
    unittest->found[TG_PASSED] += test->status == TG_PASSED;
    unittest->found[results->good.status] += results->good.status == TG_XFAILED || results->good.status == TG_XPASSED;
}

static size_t next_test(const struct unittest *unittest, size_t index)
{
    while (index < unittest->report && range_line(unittest->range, index)->role != ROLE_TEST_START)
        index++;
    return index;
}

/* Before 3.11 nothing shows where output without a line break ends and a name starts, but the usual "test". */
static void separate_output(const struct builder *builder, struct name *name)
{
    const struct span method = name->test.name;
    const size_t start = span_starts(method, "test") || name->is_repeated || !name_has_owner(name)
                             ? NOT_FOUND
                             : span_find(method, 1, "test_");
    const struct tg_test *previous = builder->test_count ? builder->tests[builder->test_count - 1] : NULL;
    if (start != NOT_FOUND && method.start[start - 1] != '_' && !span_starts(name->test.owner, "unittest.loader.") &&
        (!previous || span_starts(span_of(previous->name), "test") || span_starts(span_of(previous->name), "setUp") ||
         span_starts(span_of(previous->name), "tearDown")))
        name->test.name = span_from(method, start);
}

static bool is_same_class(const struct unittest *unittest, const struct entry *entry, size_t next)
{
    struct entry other;
    return next < unittest->report && unittest_read_entry(unittest, next, &other) &&
           span_equal(entry->line.name.test.owner, other.line.name.test.owner);
}

/* A result amid other text may be the test's own output, so the last test needs a sure one to have ended. */
static void note_last_test(struct unittest *unittest, const struct entry *entry, const struct results *results,
                           const struct tg_test *test)
{
    const bool is_sure = results->has_sure_one || results->retry != NOT_FOUND;
    unittest->last = !is_sure || (entry->may_be_quoted && results->line == entry->last && test->status == TG_PASSED)
                         ? LAST_IS_RUNNING
                     : results->has_subtests ? LAST_MAY_BE_RUNNING
                                             : LAST_HAS_ENDED;
    unittest->death.from = (is_sure && results->line != NOT_FOUND ? results->line : entry->last) + 1;
}

static struct tg_test *read_test(struct unittest *unittest, size_t index, size_t end, size_t *retry)
{
    struct builder *builder = unittest->builder;
    struct entry entry;
    if (!unittest_read_entry(unittest, index, &entry))
        return NULL;
    if (!entry.line.is_sure)
        separate_output(builder, &entry.line.name);
    struct tg_test *test = builder_new_test(builder, &entry.line.name.test, index);
    if (!test)
        return NULL;
    if (entry.description.length)
        test_edit(builder->assembly->arena, test)->description =
            assembly_keep_line(builder->assembly, entry.description);
    struct results results = {.retry = NOT_FOUND, .duration = -1};
    results.line = add_result(unittest, &results, &entry.line.result) ? entry.last : NOT_FOUND;
    range_mark(unittest->range, index, ROLE_TEST_START, test->id);
    range_mark(unittest->range, entry.last, results.line == NOT_FOUND ? ROLE_TEST_START : ROLE_RESULT, test->id);
    for (size_t i = entry.last + 1; i < end; i++)
        i = read_line(unittest, &results, test, i);

    /* No class or module fixture can have printed a result within a class. */
    const bool ends_class = (!results.later_skips && !results.bad_place) || !is_same_class(unittest, &entry, end);
    const bool is_set_aside = results.retry != NOT_FOUND && pytorch_set_aside(unittest, test, results.retry, end);
    const bool has_section = !is_set_aside && builder->section_count && take_sections(unittest, test, &results);
    if (results.later_skips && !unittest->names_each_result &&
        (!ends_class || (!results.good.place && !has_section && unittest->is_report_whole))) {
        results.good = results.good.status == TG_SKIPPED ? results.good : results.later_skip;
        results.skips += results.later_skips;
        results.later_skips = 0;
    }
    if (!is_set_aside && !has_section)
        decide_status(unittest, test, &results, ends_class);
    /* The audit then warns of it. */
    if (status_is_bad(entry.line.result.status) && test->status == TG_PASSED && results.retry == NOT_FOUND)
        range_mark(unittest->range, entry.last, ROLE_OUTPUT, test->id);
    count_results(unittest, test, &results, entry.line.name.is_fixture);
    if (results.duration >= 0)
        test_set_duration(test, results.duration);
    else if (results.line != NOT_FOUND)
        builder_time(builder, test, index, results.line);
    builder_keep_output(builder, test, entry.last + 1, results.has_sure_one ? results.line : end,
                        test->status != TG_PASSED || !results.has_sure_one);
    note_last_test(unittest, &entry, &results, test);
    *retry = results.retry;
    return test;
}

/* A class or a module can be skipped, or fail, before the first test. */
static void read_leading_results(struct unittest *unittest, size_t first)
{
    enum { MOST_LINES_BEFORE = 30 };
    const struct range *range = unittest->range;
    size_t from = range->start;
    for (size_t before = 0; before < MOST_LINES_BEFORE && lines_have(range->lines, from - 1) &&
                            range_line(range, from - 1)->role == ROLE_TEXT;
         before++)
        from--;
    for (size_t i = from; i < first; i++) {
        const bool is_own = !range_quotes(range, i) && range_line(range, i)->role != ROLE_ECHO;
        const struct result result = result_read(is_own ? range_text(range, i) : NO_SPAN);
        const bool is_skip = result.place >= RESULT_AT_END && result.reason_is_quoted;
        unittest->nameless_skips += is_skip;
        unittest->found[TG_SKIPPED] += is_skip;
        unittest->spare_errors += result.place >= RESULT_AT_END && result.status == TG_ERRORED;
    }
}

void unittest_read_progress(struct unittest *unittest)
{
    struct builder *builder = unittest->builder;
    struct tg_test *attempt = NULL; /* the test before, if it is to be run again */
    struct tg_test *latest_attempt = NULL;
    size_t index = next_test(unittest, unittest->range->start);
    read_leading_results(unittest, index);
    if (index < unittest->report)
        builder_start_at(builder, index);
    for (size_t end; index < unittest->report; index = end) {
        size_t retry = NOT_FOUND;
        end = next_test(unittest, index + 1);
        struct tg_test *test = read_test(unittest, index, end, &retry);
        if (test && attempt && strcmp(attempt->id, test->id) == 0) {
            test_edit(builder->assembly->arena, test)->retry = attempt->extra->retry;
            test_edit(builder->assembly->arena, attempt)->retry = NULL;
            test_add_attempt(builder->assembly, test, &latest_attempt, attempt);
            builder->test_count--;
        } else {
            latest_attempt = NULL;
        }
        attempt = builder_add(builder, test) != NOT_FOUND && retry != NOT_FOUND ? test : NULL;
        range_release(unittest->range, index);
    }
}

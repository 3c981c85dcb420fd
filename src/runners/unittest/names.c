/* Which lines of the progress name a test. A sure name does. The total then says whether some of the others are needed,
 * or whether a test has printed some of the sure ones. */
#include "base/memory.h"
#include "runners/unittest/dialects/dialects.h"
#include "runners/unittest/unittest.h"

#include <stdlib.h>

enum { MOST_PRINTED_NAMES = 16 };

/* In the order in which the total may call on them. */
enum candidate_kind {
    AFTER_OUTPUT, /* a sure name after other text on its line */
    REPEATED,     /* the name of the test before: its second result, or a second execution */
    WITH_OWNER,   /* "check_a (m.T)" */
    DOCSTRING,    /* "anything ... ok" */
};

struct choice {
    struct unittest *unittest;
    struct candidate {
        size_t line;
        enum candidate_kind kind;
    } * candidates;
    size_t count;
    size_t capacity;
    size_t tests;
    size_t latest; /* the line of the latest sure name, or NOT_FOUND */
    bool latest_has_passed;
    bool latest_has_subtests;
    bool is_running;     /* the latest name, however unsure, has no result so far */
    bool has_docstrings; /* below names, and so never in their place */
};

/* Buffered output can come between a name and its docstring. NOT_FOUND if it has none. */
static size_t find_docstring(const struct unittest *unittest, size_t index, bool is_sure)
{
    const struct range *range = unittest->range;
    const size_t next = range_skip_blank(range, index + 1, unittest->report);
    for (size_t i = next; i < unittest->report && (is_sure || i == next); i++) {
        const struct shape *const shape = range_shape(range, i);
        if (unittest_shape_is_among(shape, UNITTEST_DOCSTRING, UNITTEST_DOCSTRING_START) ||
            shape == UNITTEST(UNSURE_TEST) || shape == UNITTEST(UNSURE_START) ||
            (shape && span_starts(range_text(range, i), "Doctest: ")))
            return i;
        if (unittest_shape_is_among(shape, UNITTEST_PASSED, UNITTEST_NAME))
            break;
    }
    return NOT_FOUND;
}

bool unittest_read_entry(const struct unittest *unittest, size_t index, struct entry *entry)
{
    const struct span text = range_text(unittest->range, index);
    entry->last = index;
    entry->description = NO_SPAN;
    entry->may_be_quoted = false;
    if (unittest_shape_is_among(range_shape(unittest->range, index), ABSLTEST_RUN, ABSLTEST_RESULT))
        return absltest_read_line(unittest->builder, index, &entry->line);
    if (!test_line_read(text, &entry->line))
        return false;
    if (entry->line.rest != NOT_FOUND)
        return true;
    entry->last = find_docstring(unittest, index, entry->line.is_sure);
    if (entry->last == NOT_FOUND)
        return false;
    const struct span second = range_text(unittest->range, entry->last);
    const size_t rest = docstring_rest(second);
    struct span doctest = entry->description = docstring_of(second, rest);
    entry->line.result = result_read(span_from(second, rest));
    entry->may_be_quoted = span_contains(entry->description, " ... ");
    if (span_skip(&doctest, "Doctest: ")) {
        entry->line.name = name_of_doctest(text, doctest);
        entry->line.is_sure = true;
    }
    return entry->line.is_sure || name_has_owner(&entry->line.name) || name_is_dotted_test(&entry->line.name);
}

static void add_candidate(struct choice *choice, size_t line, enum candidate_kind kind)
{
    struct candidate *all = memory_grow(choice->candidates, choice->count, &choice->capacity, sizeof *all);
    if (all) {
        choice->candidates = all;
        all[choice->count++] = (struct candidate){line, kind};
    }
}

static void set_role(const struct choice *choice, size_t index, enum role role)
{
    range_line(choice->unittest->range, index)->role = (uint8_t)role;
}

static bool names_latest(const struct choice *choice, const struct entry *entry)
{
    struct entry latest;
    return choice->latest != NOT_FOUND && unittest_read_entry(choice->unittest, choice->latest, &latest) &&
           test_names_equal(&entry->line.name.test, &latest.line.name.test);
}

/* A test may print its own name, or another's, just before the next test's line. */
static bool is_printed_name(const struct choice *choice, size_t index, const struct entry *entry)
{
    const struct range *range = choice->unittest->range;
    struct test_line next;
    return entry->last > index && !entry->line.is_subtest && test_line_read(range_text(range, entry->last), &next) &&
           next.is_sure && !next.start &&
           (next.name.is_repeated || next.name.is_fixture || !entry->line.name.is_repeated) &&
           !span_starts(entry->description, "Doctest: ") &&
           ((choice->is_running && !range_line(range, index)->continues) || names_latest(choice, entry) ||
            (index > range->start && range_shape(range, index - 1) == UNITTEST(NAME)));
}

static void start_test(struct choice *choice, size_t index, bool has_passed)
{
    set_role(choice, index, ROLE_TEST_START);
    choice->latest = index;
    choice->latest_has_passed = has_passed;
    choice->latest_has_subtests = false;
}

/* Since 3.11 a second result comes with the name again, after one that was not ok. Since 3.15 a doctest prints ok even
 * after failing subtests. */
static bool is_further_result(const struct choice *choice, const struct entry *entry)
{
    const struct test_line *line = &entry->line;
    const bool may_be =
        line->is_subtest || line->name.is_fixture ||
        (choice->unittest->names_each_result && !choice->latest_has_passed && line->result.place == RESULT_ALONE &&
         (line->result.status != TG_PASSED || choice->latest_has_subtests) && line->result.duration < 0);
    return may_be && names_latest(choice, entry);
}

/* Returns the last line that goes with the name. */
static size_t consider_name(struct choice *choice, size_t index)
{
    const struct held_line *held = range_line(choice->unittest->range, index);
    struct entry entry;
    if (held->looks_wrapped || !unittest_read_entry(choice->unittest, index, &entry) ||
        is_printed_name(choice, index, &entry))
        return index;
    const struct test_line *line = &entry.line;
    const bool is_trusted = line->is_sure && (!line->start || line->name.is_fixture ||
                                              (line->name.is_repeated && !choice->is_running && choice->tests));
    choice->unittest->names_each_result |= is_trusted && line->name.is_repeated;
    if (is_further_result(choice, &entry)) {
        set_role(choice, index, ROLE_SUBTEST);
        choice->latest_has_subtests |= line->is_subtest;
        if (!line->is_subtest && !line->name.is_fixture)
            add_candidate(choice, index, REPEATED);
    } else if (is_trusted && !line->is_subtest) {
        start_test(choice, index, line->result.place == RESULT_ALONE && line->result.status == TG_PASSED);
        choice->tests += !line->name.is_fixture;
        choice->has_docstrings |= entry.description.length && span_starts(line->name.test.name, "test");
    } else if (line->is_sure && !line->is_subtest) {
        add_candidate(choice, index, AFTER_OUTPUT);
    } else if (choice->is_running && !name_has_owner(&line->name)) {
        choice->is_running = line->result.place < RESULT_AT_END;
        return index;
    } else {
        add_candidate(choice, index,
                      name_has_owner(&line->name) || name_is_dotted_test(&line->name) ? WITH_OWNER : DOCSTRING);
    }
    choice->is_running = line->result.place < RESULT_AT_START;
    if (entry.last > index)
        set_role(choice, entry.last, ROLE_RUNNER);
    return entry.last;
}

static void consider_lines(struct choice *choice)
{
    struct unittest *unittest = choice->unittest;
    const struct range *range = unittest->range;
    for (size_t i = range->start; i < unittest->report; i++) {
        const struct held_line *line = range_line(range, i);
        const struct shape *const shape = line->role == ROLE_ECHO || range_quotes(range, i) ? NULL : line->shape;
        if (choice->tests && !line->is_behind_text &&
            (shape == UNITTEST(PASSED)
                 ? !choice->latest_has_subtests
                 : shape == UNITTEST(TEST) &&
                       test_line_is_of_other_test(range_text(range, i), range_text(range, choice->latest)))) {
            start_test(choice, i, shape == UNITTEST(PASSED));
            choice->tests++;
            choice->is_running = false;
        } else if (unittest_shape_is_among(shape, UNITTEST_DOCSTRING, ABSLTEST_RUN) ||
                   (shape == &unittest_shapes[ABSLTEST_RESULT] && unittest->is_absltest)) {
            i = consider_name(choice, i);
        } else if (shape == &unittest_shapes[PYTORCH_RETRY]) {
            choice->latest_has_passed = true;
        } else if (shape && shape->sign == SIGN_RESULT && (choice->is_running || shape != UNITTEST(OK))) {
            const struct result result = result_read(range_text(range, i));
            choice->is_running &= result.place < RESULT_AT_START;
            choice->latest_has_passed &= result.place < RESULT_ALONE || result.status == TG_PASSED;
        }
    }
}

/* A teardown that fails repeats its test's name too. Only a further traceback through the test's own function shows
 * that the test was run again. */
static bool was_run_again(struct unittest *unittest, struct table *bodies, size_t index)
{
    const bool is_counted = bodies->count;
    for (size_t i = 0; !is_counted && i < unittest->builder->section_count; i++) {
        size_t *count = unittest_section_is_of_body(unittest, i)
                            ? table_at(bodies, span_of(unittest->headings[i].named->id))
                            : NULL;
        if (count)
            ++*count; /* from NOT_FOUND, so the first is not counted */
    }
    struct entry entry;
    struct tg_test named = {.id = ""};
    if (unittest_read_entry(unittest, index, &entry))
        test_set_dotted_id(&named, &entry.line.name.test, &unittest->builder->memory);
    size_t *further = table_at(bodies, span_of(named.id));
    return further && *further != NOT_FOUND && *further && (*further)--;
}

/* A result that ends the line, with or without a docstring before it. */
static struct result result_at(const struct range *range, size_t index)
{
    const struct span text = range_text(range, index);
    const struct result result = result_read(text);
    return result.place >= RESULT_AT_END
               ? result
               : result_read(span_from(text, docstring_rest(text) == NOT_FOUND ? 0 : docstring_rest(text)));
}

/* With no other names, they are docstrings of tests only if they lead up to the report as a verbose run's do, are most
 * of the total, and show that something failed if the report does. */
static bool are_candidates_a_run(const struct choice *choice)
{
    const struct unittest *unittest = choice->unittest;
    const struct range *range = unittest->range;
    size_t last = unittest->report;
    while (last > range->start && !span_trim(range_text(range, last - 1)).length)
        last--;
    bool has_bad = false;
    for (size_t i = range->start; i < last; i++)
        has_bad |= status_is_bad(result_read(range_text(range, i)).status);
    const bool has_lost_blank_lines = unittest->has_outcome && range->end == range->closing + 2;
    return last > range->start && result_at(range, last - 1).place >= RESULT_AT_END &&
           (last < unittest->report || has_lost_blank_lines) && (has_bad || !counts_bad(&unittest->counts)) &&
           (choice->count >= unittest->counts.tests ||
            (choice->count > 2 && choice->count > unittest->counts.tests / 2));
}

static bool has_result(const struct choice *choice, size_t at)
{
    const struct range *range = choice->unittest->range;
    const size_t end = at + 1 < choice->count ? choice->candidates[at + 1].line : choice->unittest->report;
    for (size_t i = choice->candidates[at].line; i < end && range_line(range, i)->role != ROLE_TEST_START; i++)
        if (result_at(range, i).place >= RESULT_AT_START)
            return true;
    return false;
}

/* The latest are taken, since a build's own "checking ... ok" lines come before the run. */
static void add_wanted(struct choice *choice, size_t wanted)
{
    struct table bodies = {0};
    for (enum candidate_kind kind = AFTER_OUTPUT; kind <= (choice->has_docstrings ? WITH_OWNER : DOCSTRING); kind++) {
        for (size_t at = choice->count; wanted && at-- > 0;) {
            const size_t line = choice->candidates[at].line;
            if (choice->candidates[at].kind == kind &&
                (kind != REPEATED || was_run_again(choice->unittest, &bodies, line)) &&
                (kind != DOCSTRING || has_result(choice, at))) {
                set_role(choice, line, ROLE_TEST_START);
                wanted--;
            }
        }
    }
    table_free(&bodies);
}

/* What follows one name, up to the next. */
struct stretch {
    size_t end;
    size_t results; /* that stand alone */
    bool has_any;
    bool has_copy;
    struct entry entry;
};

static struct stretch stretch_at(const struct unittest *unittest, size_t index)
{
    const struct range *range = unittest->range;
    struct stretch stretch = {.end = index + 1};
    if (!unittest_read_entry(unittest, index, &stretch.entry))
        stretch.entry = (struct entry){.last = index};
    stretch.results = stretch.entry.line.result.place == RESULT_ALONE;
    stretch.has_any = stretch.entry.line.result.place >= RESULT_AT_START;
    for (; stretch.end < unittest->report && range_line(range, stretch.end)->role != ROLE_TEST_START; stretch.end++) {
        const enum role role = range_line(range, stretch.end)->role;
        const enum result_place place = role == ROLE_OUTPUT && range_sign(range, stretch.end) == SIGN_RESULT
                                            ? result_read(range_text(range, stretch.end)).place
                                            : RESULT_NONE;
        stretch.results += place == RESULT_ALONE;
        stretch.has_any |= place >= RESULT_AT_START || role == ROLE_SUBTEST;
        stretch.has_copy |= range_shape(range, stretch.end) == UNITTEST(CAPTURED);
    }
    return stretch;
}

/* A test printed the names after its own, if the result that it lacks stands after one of them. Or a fixture did, whose
 * copied output no section repeats, and then the name is of a class that no neighbour has. */
static size_t count_printed_after(const struct unittest *unittest, const struct stretch *host, size_t most)
{
    struct stretch next = *host;
    for (size_t count = 1; count <= most && count <= MOST_PRINTED_NAMES && next.end < unittest->report; count++) {
        next = stretch_at(unittest, next.end);
        const struct span owner = next.entry.line.name.test.owner;
        if (!host->has_any && next.results > 1)
            return count;
        if (host->has_copy && count == 1 && !span_equal(owner, host->entry.line.name.test.owner) &&
            (next.end == unittest->report ||
             !span_equal(owner, stretch_at(unittest, next.end).entry.line.name.test.owner)))
            return count;
        if (host->has_any)
            break;
    }
    return 0;
}

static void drop_printed(const struct choice *choice, size_t excess)
{
    const struct unittest *unittest = choice->unittest;
    size_t index = unittest->range->start;
    while (index < unittest->report && range_line(unittest->range, index)->role != ROLE_TEST_START)
        index++;
    while (excess && index < unittest->report) {
        struct stretch host = stretch_at(unittest, index);
        host.has_copy &= excess != SIZE_MAX;
        index = host.end;
        for (size_t count = count_printed_after(unittest, &host, excess); count; count--) {
            const size_t end = stretch_at(unittest, index).end;
            for (; index < end; index++)
                set_role(choice, index, host.has_any ? ROLE_ECHO : ROLE_OUTPUT);
            excess -= excess != SIZE_MAX;
        }
    }
}

void unittest_choose_tests(struct unittest *unittest)
{
    struct choice choice = {unittest, .latest = NOT_FOUND};
    consider_lines(&choice);
    const size_t total = unittest->counts.tests;
    if (total == NOT_FOUND) {
        /* After the last sure name, one behind other text may as well be a later run's. */
        for (size_t at = 0; at < choice.count && choice.latest != NOT_FOUND; at++)
            if (choice.candidates[at].kind == AFTER_OUTPUT && choice.candidates[at].line < choice.latest)
                set_role(&choice, choice.candidates[at].line, ROLE_TEST_START);
        if (unittest->names_each_result)
            drop_printed(&choice, SIZE_MAX);
    } else if (choice.tests > total) {
        drop_printed(&choice, choice.tests - total);
    } else if (choice.count && (choice.tests || choice.candidates[choice.count - 1].kind == AFTER_OUTPUT ||
                                are_candidates_a_run(&choice))) {
        add_wanted(&choice, total - choice.tests);
    }
    free(choice.candidates);
}

/* The report after the progress lines: tracebacks, unexpected successes, and the table of --durations. */
#include "base/memory.h"
#include "runners/unittest/dialects/dialects.h"
#include "runners/unittest/unittest.h"

enum { LONGEST_HEADING = 8 };

static bool is_heading(const struct range *range, size_t index)
{
    return range_sign(range, index) == SIGN_SECTION;
}

/* A rule is the runner's if a heading or the closing lines follow it. */
static bool is_own_rule(const struct range *range, size_t index)
{
    const struct shape *const shape = range_shape(range, index);
    const size_t next = shape == UNITTEST(RULE) || shape == UNITTEST(LAST_RULE)
                            ? range_skip_blank(range, index + 1, range->closing)
                            : 0;
    return next &&
           (next == range->closing ? range_has_closing(range) : shape == UNITTEST(RULE) && is_heading(range, next));
}

/* Between the heading and its rule stands the docstring, and a doctest's names it. */
static void read_heading(struct unittest *unittest, struct section *section, struct heading *heading)
{
    struct builder *builder = unittest->builder;
    const struct range *range = unittest->range;
    const struct span text = builder_group(builder, section->heading, "name");
    struct name name = testtools_name_of(range, text);
    size_t rule = section->heading + 1;
    while (section->status != TG_XPASSED && rule < range->closing && rule - section->heading <= LONGEST_HEADING &&
           range_shape(range, rule) != UNITTEST(LAST_RULE))
        rule++;
    const bool has_rule =
        rule < range->closing && range_shape(range, rule) == UNITTEST(LAST_RULE) && section->status != TG_XPASSED;
    const size_t below = range_skip_blank(range, section->heading + 1, has_rule ? rule : 0);
    const struct span description = has_rule && below < rule ? span_trim(range_text(range, below)) : NO_SPAN;
    /* A console can break the rule in two. */
    rule += has_rule && rule + 1 < range->closing && range_shape(range, rule + 1) == UNITTEST(LAST_RULE) &&
            !is_own_rule(range, rule + 1);
    struct span doctest = description;
    section->is_of_subtest = name.after.length;
    *heading = (struct heading){.is_fixture = name.is_fixture, .next = NOT_FOUND};
    if (span_skip(&doctest, "Doctest: "))
        name = name_of_doctest(text, doctest);
    section->details = section->output = section->end = has_rule ? rule + 1 : section->details;
    heading->named = xmlrunner_names_no_test(text) ? NULL : builder_new_test(builder, &name.test, section->heading);
    if (!heading->named)
        return;
    if (description.length)
        test_edit(builder->assembly->arena, heading->named)->description =
            assembly_keep_line(builder->assembly, description);
    struct span seconds = builder_group(builder, section->heading, "seconds");
    if (span_take_decimal(&seconds, &heading->named->duration))
        test_set_duration(heading->named, heading->named->duration);
}

static struct section *add_section(struct unittest *unittest, size_t index)
{
    struct builder *builder = unittest->builder;
    const struct span text = span_trim_end(range_text(unittest->range, index));
    const enum tg_status status = span_starts(text, "FAIL")    ? TG_FAILED
                                  : span_starts(text, "ERROR") ? TG_ERRORED
                                                               : TG_XPASSED;
    struct heading *headings =
        memory_grow(unittest->headings, builder->section_count, &unittest->heading_capacity, sizeof *headings);
    unittest->headings = headings ? headings : unittest->headings;
    struct section *section = headings ? sections_add(builder, index, text, status) : NULL;
    if (section)
        read_heading(unittest, section, &headings[builder->section_count - 1]);
    unittest->bad_sections += section && (status != TG_XPASSED || unittest->joins_failures);
    return section;
}

/* absltest shows a test's arguments after its name in some places only. */
static struct span key_of(const struct unittest *unittest, const struct tg_test *test)
{
    const struct span id = span_of(test->id);
    return unittest->is_absltest ? span_head(id, span_find_byte(id, ' ')) : id;
}

static void index_sections(struct unittest *unittest)
{
    for (size_t i = unittest->builder->section_count; i-- > 0;) {
        struct heading *heading = &unittest->headings[i];
        struct table *waiting = &unittest->waiting[unittest->builder->sections[i].status != TG_ERRORED];
        size_t *first = heading->named ? table_at(waiting, key_of(unittest, heading->named)) : NULL;
        if (first) {
            heading->next = *first;
            *first = i;
        }
    }
}

void unittest_read_report(struct unittest *unittest)
{
    struct builder *builder = unittest->builder;
    const struct range *range = unittest->range;
    size_t i = range->start;
    for (; i < range->closing; i++) {
        const struct shape *const shape = range_shape(range, i);
        unittest->is_absltest |= shape == &unittest_shapes[ABSLTEST_RUN];
        if (shape && shape->sign >= SIGN_PART &&
            (is_heading(range, i) || shape == UNITTEST(DURATIONS) || is_own_rule(range, i)))
            break;
    }
    unittest->report = i;
    for (struct section *section = NULL; i < range->closing; i++) {
        if (is_heading(range, i)) {
            section = add_section(unittest, i);
            i = section ? section->end - 1 : i;
            section = section && section->status != TG_XPASSED ? section : NULL;
        } else if (range_shape(range, i) == UNITTEST(DURATIONS) || is_own_rule(range, i)) {
            section = NULL;
        } else if (section) {
            section_extend(builder, section, i, range_sign(range, i) == SIGN_CAPTURED);
            if (section->output <= i && range_shape(range, section->output) == UNITTEST(CAPTURED))
                digests_add(&unittest->captured, table_hash(span_trim_end(range_text(range, i))));
        }
    }
    index_sections(unittest);
    unittest->is_report_whole = unittest->has_outcome && unittest->bad_sections == counts_bad(&unittest->counts);
}

/* Returns the line after the copy that starts at `index`. */
static size_t mark_copy(struct unittest *unittest, size_t index, size_t end)
{
    const struct range *range = unittest->range;
    size_t next = index;
    while (next < end && (!range_line(range, next)->length ||
                          digests_have(&unittest->captured, table_hash(span_trim_end(range_text(range, next))))))
        next++;
    /* Only output that is not empty gets a heading, though a fixture's section does not repeat it. */
    const size_t before = index > range->start + 1 && range_line(range, index - 1)->length == 0 ? index - 2 : index;
    if (next < index + 2 && index + 2 <= end && range_line(range, before)->has_failed)
        next = index + 2;
    while (next > index && next < end && range_quotes(range, next) && range_quotes(range, next - 1) &&
           end <= range->end)
        next++;
    range_mark_lines(range, index, next, ROLE_ECHO, NULL);
    return next > index ? next : index + 1;
}

/* Under -b a failing test's output is shown twice below "Stdout:" or "Stderr:": at once, and again after its traceback.
 * The first copy is known by being, line for line, what the report shows. It goes to stdout, whose buffer may be
 * flushed only after the closing lines. */
void unittest_mark_copies(struct unittest *unittest)
{
    const struct range *range = unittest->range;
    range_mark_lines(range, range->start, unittest->report, ROLE_OUTPUT, NULL);
    for (size_t i = range->start; (i = range_find(range, i, unittest->report, UNITTEST(CAPTURED))) < unittest->report;)
        i = mark_copy(unittest, i, unittest->report);
    enum { MOST_LINES_BEFORE_COPY = 200 };
    const size_t limit =
        range->limit - range->end < MOST_LINES_BEFORE_COPY ? range->limit : range->end + MOST_LINES_BEFORE_COPY;
    size_t late = range->end;
    while (unittest->captured.count && late < limit && !range_quotes(range, late) &&
           range_shape(range, late) != UNITTEST(CAPTURED))
        late++;
    if (unittest->captured.count && late < limit && range_shape(range, late) == UNITTEST(CAPTURED))
        mark_copy(unittest, late, range->limit);
}

void unittest_give_section(struct unittest *unittest, size_t section, struct tg_test *test)
{
    const struct tg_test *named = unittest->headings[section].named;
    const enum tg_status status = unittest->builder->sections[section].status;
    unittest->builder->sections[section].test = test;
    test->status = status_worse(test->status, status);
    if (test->duration_source != DURATION_RUNNER && named->duration_source == DURATION_RUNNER)
        test_set_duration(test, named->duration);
    if (named->extra->description)
        test_edit(unittest->builder->assembly->arena, test)->description = named->extra->description;
}

struct section *unittest_take_section(struct unittest *unittest, struct tg_test *test, enum tg_status status,
                                      bool only_of_subtest)
{
    struct table *waiting = &unittest->waiting[status != TG_ERRORED];
    const size_t index = waiting->count ? table_get(waiting, key_of(unittest, test)) : NOT_FOUND;
    if (index == NOT_FOUND || (only_of_subtest && !unittest->builder->sections[index].is_of_subtest))
        return NULL;
    table_put(waiting, key_of(unittest, test), unittest->headings[index].next);
    unittest_give_section(unittest, index, test);
    return &unittest->builder->sections[index];
}

bool unittest_section_is_of_body(struct unittest *unittest, size_t section)
{
    struct builder *builder = unittest->builder;
    const struct heading *heading = &unittest->headings[section];
    return heading->named && !heading->is_fixture && !builder->sections[section].is_of_subtest &&
           builder
               ->explain(&builder->assembly->patterns, section_details(builder, &builder->sections[section]), NO_SPAN,
                         span_of(heading->named->name))
               .is_in_test;
}

/* "0.012s     test_a (m.T.test_a)" */
void unittest_read_durations(struct unittest *unittest)
{
    struct builder *builder = unittest->builder;
    const struct range *range = unittest->range;
    struct buffer id = {0};
    for (size_t i = range_find(range, unittest->report, range->closing, UNITTEST(DURATIONS)); i < range->closing; i++) {
        struct span seconds =
            range_shape(range, i) == UNITTEST(DURATION) ? builder_group(builder, i, "seconds") : NO_SPAN;
        double duration = 0;
        if (!span_take_decimal(&seconds, &duration))
            continue;
        const struct test_name name = name_of(builder_group(builder, i, "name")).test;
        buffer_set(&id, name.owner);
        buffer_add_text(&id, name.owner.length ? "." : "");
        buffer_add(&id, name.name);
        const size_t test = builder_find(builder, buffer_span(&id));
        if (test != NOT_FOUND)
            test_set_duration(builder->tests[test], duration);
        range_mark(range, i, ROLE_DURATION, test == NOT_FOUND ? NULL : builder->tests[test]->id);
    }
    buffer_free(&id);
}

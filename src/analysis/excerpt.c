#include "analysis/excerpt.h"

#include "analysis/cause_text.h"

static bool is_slash(char byte)
{
    return byte == '/' || byte == '\\';
}

/* Whether the path ends in these whole names, whichever way its slashes lean. */
static bool path_ends(struct span path, struct span names)
{
    for (size_t i = 1; i <= names.length; i++) {
        const char a = span_at(path, path.length - i);
        const char b = names.start[names.length - i];
        if (a != b && !(is_slash(a) && is_slash(b)))
            return false;
    }
    return names.length && (path.length == names.length || is_slash(span_at(path, path.length - names.length - 1)));
}

static bool is_in_file_of(const struct frame *frame, const struct tg_test *test)
{
    return path_ends(frame->file, span_of(test->file)) || path_ends(span_of(test->file), frame->file);
}

static bool is_place_of(const struct frame *frame, const struct tg_test *test)
{
    return frame->line == test->extra->file_line && is_in_file_of(frame, test);
}

/* The name of the installed package that holds `file`, or nothing. */
static struct span package_of(struct span file)
{
    file = span_from(span_from(file, span_find(file, 0, "-packages")), strlen("-packages/"));
    return span_head(span_head(file, span_find_byte(file, '/')), span_find_byte(file, '\\'));
}

/* A project may be installed along with its tests. */
static bool is_the_projects(const struct frame *frame, const struct tg_test *test)
{
    const struct span file = frame->file;
    if (package_of(file).length)
        return span_equal(package_of(file), package_of(span_of(test->file)));
    return !span_starts(file, "<") && !span_contains(file, "/lib/python") && !span_contains(file, "/lib64/python") &&
           !span_contains(file, "\\Lib\\") && !span_contains(file, "\\lib\\");
}

/* Whether the line gives the test's own exception, and not another of its chain. */
static bool gives_reason(struct span line, const struct tg_test *test)
{
    line = without_error_mark(line);
    const struct span message = span_of(test->extra->message);
    const size_t colon = span_find(line, 0, ": ");
    if (!message.length)
        return test->extra->exception && span_is(line, test->extra->exception);
    return span_equal(span_trim_end(line), message) ||
           (!span_starts(line, " ") && span_equal(span_trim(span_from(span_from(line, colon), 2)), message));
}

static void add_frame_of_other(struct other_exception *other, struct frame frame, const struct tg_test *test)
{
    if (is_the_projects(&frame, test))
        other->through = (struct frame){0};
    else if (other->raised.line && is_the_projects(&other->raised, test))
        other->through = other->raised;
    other->raised = frame;
}

/* Where the test's own exception stands in the details. */
struct own_exception {
    struct traceback_text start; /* of its traceback */
    struct traceback_text after; /* its first line */
    struct span reason;          /* that line, or nothing */
    struct other_exception first;
};

/* An exception may repeat the message of the one that it replaces, so the search goes on while a chain does. */
static struct own_exception find_own(const struct tg_test *test)
{
    const struct span behind = cause_behind_import(test);
    struct traceback_text text = traceback_text_open(test->extra->details);
    struct own_exception found = {.start = text};
    struct own_exception present = found;
    struct other_exception latest = {0};
    for (struct traceback_line line; traceback_text_next(&text, &line);) {
        if (present.reason.length && (line.kind == TRACEBACK_HEADING || line.kind == TRACEBACK_MEMBER))
            break;
        if (line.kind == TRACEBACK_CHAIN || line.kind == TRACEBACK_HEADING) {
            const struct other_exception first = present.first.text.length ? present.first : latest;
            present = (struct own_exception){.start = text};
            if (line.kind == TRACEBACK_CHAIN)
                present.first = first;
            latest = (struct other_exception){0};
        } else if (line.kind == TRACEBACK_FRAME) {
            add_frame_of_other(&latest, line.frame, test);
        } else if (!present.reason.length &&
                   (behind.length ? line.text.start == behind.start : gives_reason(line.text, test))) {
            present.reason = line.text;
            present.after = text;
            found = present;
        }
        if (line.kind == TRACEBACK_EXCEPTION)
            latest.text = without_error_mark(line.text);
    }
    return found;
}

static void add_middle(struct excerpt *excerpt, struct frame frame)
{
    if (excerpt->middle_count == MOST_MIDDLE_FRAMES)
        memmove(excerpt->middle, excerpt->middle + 1, --excerpt->middle_count * sizeof frame);
    excerpt->middle[excerpt->middle_count++] = frame;
}

static bool is_same_place(const struct frame *a, const struct frame *b)
{
    return a->line == b->line && span_equal(a->file, b->file);
}

/* pytest's long style gives the last frame's place after the exception. */
static void take_frames(struct excerpt *excerpt, const struct own_exception *own, const struct tg_test *test)
{
    struct traceback_text text = own->start;
    struct frame latest = {0};
    bool is_past_place = false;
    for (struct traceback_line line;
         (text.rest.length > own->after.rest.length || text.marked.length) && traceback_text_next(&text, &line);) {
        if (line.kind != TRACEBACK_FRAME || is_same_place(&line.frame, &latest))
            continue;
        if (is_place_of(&line.frame, test)) {
            is_past_place = true;
            excerpt->statement = line.frame.statement;
            excerpt->middle_count = 0;
        } else if (!is_past_place && !excerpt->caller.line && is_in_file_of(&line.frame, test)) {
            excerpt->caller = line.frame;
        } else if (latest.line && !is_place_of(&latest, test) && is_the_projects(&latest, test)) {
            add_middle(excerpt, latest);
        }
        latest = line.frame;
    }
    /* That unittest's assert methods raise is no news. */
    if (own->reason.length && !is_place_of(&latest, test) && !path_ends(latest.file, span_of("unittest/case.py")))
        excerpt->raised = latest;
}

/* pytest indents the message as it does the reason, and adds advice that says nothing of the failure. */
static void take_comparison(struct excerpt *excerpt, const struct own_exception *own)
{
    const bool is_pytest = is_error_line(own->reason);
    const size_t margin = own->reason.length - without_error_mark(own->reason).length;
    struct traceback_text text = own->after;
    for (struct traceback_line next; traceback_text_next(&text, &next);) {
        if (is_pytest ? !is_error_line(next.text)
                      : next.kind >= TRACEBACK_CHAIN || span_starts(next.text, "Traceback (") ||
                            span_is(next.text, "Stdout:") || span_is(next.text, "Stderr:"))
            break;
        const struct span line = span_trim_end(span_from(next.text, margin));
        if (!span_trim(line).length || span_starts(span_trim(line), "Use -v to get"))
            continue;
        if (excerpt->comparison_count < MOST_COMPARISON_LINES)
            excerpt->comparison[excerpt->comparison_count] = line;
        excerpt->comparison_count++;
    }
}

static bool is_group(struct span exception)
{
    return span_ends(exception, " sub-exception)") || span_ends(exception, " sub-exceptions)");
}

/* A group within the group is left to its own members. */
static void take_members(struct excerpt *excerpt, const struct own_exception *own, const struct tg_test *test)
{
    struct traceback_text text = own->after;
    struct other_exception member = {0};
    for (struct traceback_line line; traceback_text_next(&text, &line) && line.kind != TRACEBACK_HEADING;) {
        if (line.kind == TRACEBACK_FRAME)
            add_frame_of_other(&member, line.frame, test);
        if (line.kind == TRACEBACK_EXCEPTION)
            member.text = line.text;
        if (line.kind == TRACEBACK_MEMBER && member.text.length && !is_group(member.text) &&
            excerpt->member_count++ < MOST_MEMBERS)
            excerpt->members[excerpt->member_count - 1] = member;
        if (line.kind == TRACEBACK_MEMBER || line.kind == TRACEBACK_CHAIN)
            member = (struct other_exception){0};
    }
}

/* pytest heads each stream with "--- Captured stderr call ---", and unittest's -b with "Stderr:". */
static void take_output(struct excerpt *excerpt, const struct tg_test *test)
{
    bool is_wanted = true;
    for (struct span rest = span_of(test->extra->output), line; span_split(&rest, '\n', &line);) {
        if ((span_starts(line, "-") && span_contains(line, "- Captured ")) || span_is(line, "Stdout:") ||
            span_is(line, "Stderr:")) {
            is_wanted = span_contains(line, "Captured stderr") || span_is(line, "Stderr:");
            if (is_wanted && !excerpt->output_is_stderr)
                excerpt->output_count = 0;
            excerpt->output_is_stderr |= is_wanted;
        } else if (is_wanted && span_trim(line).length) {
            if (excerpt->output_count == MOST_OUTPUT_LINES)
                memmove(excerpt->output, excerpt->output + 1, --excerpt->output_count * sizeof line);
            excerpt->output[excerpt->output_count++] = span_trim_end(line);
        }
    }
}

struct excerpt excerpt_of(const struct tg_test *test)
{
    const struct own_exception own = find_own(test);
    struct excerpt excerpt = {.first = own.first};
    take_frames(&excerpt, &own, test);
    take_comparison(&excerpt, &own);
    if (is_group(own.reason))
        take_members(&excerpt, &own, test);
    take_output(&excerpt, test);
    return excerpt;
}

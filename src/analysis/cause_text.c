#include "analysis/cause_text.h"

#include "analysis/verdict.h"
#include "base/memory.h"

enum { LONGEST_VALUE = 60, SHORTEST_HASH = 12, LONGEST_MESSAGE = 300 };

static const char hex_digits[] = "0123456789abcdefABCDEF";

struct masking {
    struct span class_name; /* the test's own, without its module; may be empty */
    struct span test_name;  /* without its parameters */
    bool keeps_numbers;
};

static size_t word_length(struct span text)
{
    size_t length = 0;
    while (is_word(span_at(text, length)))
        length++;
    return length;
}

/* "tests.test_a.TestA", or "python3.12". */
static size_t dotted_length(struct span text)
{
    size_t length = word_length(text);
    while (length && span_at(text, length) == '.' && is_word(span_at(text, length + 1)))
        length += 1 + word_length(span_from(text, length + 1));
    return length;
}

/* Each of the next four returns how many bytes at the start of `text` are to be masked, or 0. */

static size_t temporary_path_length(struct span text, char before)
{
    static const char *const folders[] = {"/tmp/", "/var/tmp/", "/var/folders/", "/private/var/folders/",
                                          "/private/tmp/"};
    static const char *const parts[] = {"\\Temp\\", "/pytest-of-", "/_temp/"};
    const bool has_drive = is_letter(text.start[0]) && span_starts(span_from(text, 1), ":\\");
    if ((text.start[0] != '/' && !has_drive) || !strchr(" '\"(=[", before))
        return 0;
    const struct span path = span_head(text, strcspn(text.start, " '\"),]\n"));
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        if (span_starts(path, folders[i]))
            return path.length;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (span_contains(path, parts[i]))
            return path.length;
    return 0;
}

/* A number, an address, a hash or a UUID. A number inside a word, as in "utf8", belongs to a name and stays. */
static size_t number_length(const struct masking *masking, struct span text, struct span done)
{
    const size_t hex = span_count_leading(text, hex_digits);
    if (span_starts(text, "0x") && word_length(text) > 2 && (!masking->keeps_numbers || span_ends(done, " at ")))
        return word_length(text);
    if (hex == 8 && span_count_leading(span_head(text, 37), "0123456789abcdefABCDEF-") == 36)
        return 36;
    const size_t digits = span_count_leading(text, "0123456789");
    if (hex >= SHORTEST_HASH && hex == word_length(text) && digits < hex)
        return hex;
    if (!digits || masking->keeps_numbers)
        return 0;
    static const char *const before_codes[] = {"[Errno ", "[WinError ", "code ", "status ", "exit ", "signal "};
    for (size_t i = 0; i < COUNT_OF(before_codes); i++)
        if (span_ends(done, before_codes[i]))
            return 0;
    const size_t length = span_count_leading(text, "0123456789.");
    return text.start[length - 1] == '.' ? length - 1 : length;
}

/* The test's own class, with its module if that is given, or the test's own name. */
static size_t own_name_length(const struct masking *masking, struct span text)
{
    const struct span dotted = span_head(text, dotted_length(text));
    size_t length = 0;
    struct span rest = dotted;
    for (struct span word; span_split(&rest, '.', &word);)
        if (span_equal(word, masking->class_name) || span_equal(word, masking->test_name))
            length = (size_t)(word.start - text.start) + word.length;
    return length;
}

/* The inside of quotes or brackets, of which `before` is the first. A name is no value, however long. */
static size_t long_value_length(struct span text, struct span done)
{
    const char opener = span_last(done);
    const char earlier = span_at(done, done.length - 2);
    const bool is_quote = opener == '\'' || opener == '"';
    if (is_quote ? earlier && !strchr(" ([{=b", earlier) : opener != '[' && opener != '{')
        return 0;
    const char closer = (char)(is_quote ? opener : opener == '[' ? ']' : '}');
    size_t length = 0;
    for (size_t depth = 1; length < text.length; length++) {
        depth += !is_quote && text.start[length] == opener;
        depth -= text.start[length] == closer;
        if (!depth)
            break;
        length += is_quote && text.start[length] == '\\' && length + 1 < text.length;
    }
    const struct span value = span_head(text, length);
    const bool is_name = dotted_length(value) == length && length < LONGEST_MESSAGE &&
                         (span_find_byte(value, '.') != NOT_FOUND || span_find_byte(value, '_') != NOT_FOUND);
    return length > LONGEST_VALUE && !is_name ? length : 0;
}

/* `message` is terminated, or ends in a newline. */
static void add_masked(struct buffer *out, const struct masking *masking, struct span message)
{
    const size_t most = out->length + LONGEST_MESSAGE;
    size_t at = 0;
    for (size_t steps = 0; at < message.length && out->length < most && steps < LONGEST_MESSAGE; steps++) {
        const struct span done = span_head(message, at);
        const struct span text = span_from(message, at);
        size_t masked = long_value_length(text, done);
        if (!masked)
            masked = temporary_path_length(text, span_last(done));
        if (!masked && is_word(text.start[0]))
            masked = number_length(masking, text, done);
        if (!masked && is_word(text.start[0]))
            masked = own_name_length(masking, text);
        const size_t word = is_digit(text.start[0]) ? word_length(text) : dotted_length(text);
        const struct span kept = span_head_utf8(span_head(text, word ? word : 1), LONGEST_MESSAGE);
        buffer_add(out, masked ? span_of("*") : kept);
        at += masked ? masked : kept.length;
    }
    if (at < message.length)
        buffer_add_byte(out, '*');
}

/* Under pytest a function outside any class has its module for a classname, and a module is no name of the test's. */
static struct masking masking_for(const struct tg_test *test)
{
    struct masking masking = {.class_name = span_of(test->classname), .test_name = span_of(test->name)};
    const size_t dot = span_find_last_byte(masking.class_name, '.');
    if (dot != NOT_FOUND)
        masking.class_name = span_from(masking.class_name, dot + 1);
    if (span_at(masking.class_name, 0) < 'A' || span_at(masking.class_name, 0) > 'Z')
        masking.class_name = NO_SPAN;
    masking.test_name = span_head(masking.test_name, word_length(masking.test_name));
    if (!span_starts(masking.test_name, "test") || span_is(masking.test_name, "tests") ||
        span_is(masking.test_name, "test") || span_starts(span_of(test->classname), "unittest.loader.") ||
        !*test->classname)
        masking.test_name = NO_SPAN;
    return masking;
}

static bool is_assertion(const struct tg_test *test)
{
    const char *const exception = test->extra->exception;
    return exception ? span_ends(span_of(exception), "AssertionError") : test->status == TG_FAILED;
}

struct span cause_behind_import(const struct tg_test *test)
{
    struct span cause = NO_SPAN;
    if (!span_starts(span_of(test->extra->message), "Failed to import test module: "))
        return cause;
    bool follows_frame = false;
    for (struct span rest = span_of(test->extra->details), line; span_split(&rest, '\n', &line);) {
        if (span_starts(line, "  File \"")) {
            follows_frame = true;
        } else if (follows_frame && line.length && !span_starts(line, " ")) {
            cause = line;
            follows_frame = false;
        }
    }
    return cause;
}

static void set_cause(struct buffer *out, const struct tg_test *test, bool keeps_numbers)
{
    struct masking masking = masking_for(test);
    masking.keeps_numbers = keeps_numbers;
    const struct span behind = cause_behind_import(test);
    const struct span message = behind.length ? behind : span_of(test->extra->message);
    buffer_set(out, behind.length ? NO_SPAN : span_of(test->extra->exception));
    if (out->length && message.length)
        buffer_add_text(out, ": ");
    add_masked(out, &masking, message);
}

const char *cause_text(struct buffer *out, const struct tg_test *test)
{
    set_cause(out, test, is_assertion(test));
    return out->length ? buffer_text(out) : NULL;
}

const char *cause_of_test(struct buffer *out, const struct tg_run *run, const struct tg_test *test)
{
    return test_is_red(run, test) ? cause_text(out, test) : NULL;
}

const char *cause_of_run(struct buffer *out, const struct tg_run *run)
{
    if (run->failure && cause_text(out, run->failure))
        return buffer_text(out);
    const char *const note = run_failure_note(run);
    return note ? cause_of_note(out, note) : NULL;
}

const char *cause_of_note(struct buffer *out, const char *note)
{
    out->length = 0;
    add_masked(out, &(struct masking){NO_SPAN, NO_SPAN, false}, span_of(note));
    return buffer_text(out);
}

bool cause_at_place(struct buffer *out, const struct tg_test *test)
{
    if (!is_assertion(test) || !test->file || !test->extra->file_line)
        return false;
    set_cause(out, test, false);
    buffer_format(out, "\n%s:%zu", test->file, test->extra->file_line);
    return true;
}

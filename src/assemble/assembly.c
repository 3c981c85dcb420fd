#include "assemble/assembly.h"

#include <stdarg.h>

enum { SMALLEST_CLIP = 65536, LONGEST_SENTENCE = 2048 };

struct assembly assembly_new(struct reading *reading)
{
    struct arena *arena = &reading->report->arena;
    return (struct assembly){reading, reading->options, arena, .source = arena_text(arena, span_of(reading->source))};
}

void assembly_free(struct assembly *assembly)
{
    patterns_free(&assembly->patterns);
    buffer_free(&assembly->scratch);
}

void assembly_use_arena(struct assembly *assembly, struct arena *arena)
{
    assembly->arena = arena;
    assembly->latest_classname = assembly->latest_file = NULL;
    assembly->latest_parent = NO_SPAN;
}

struct tg_test *assembly_new_test(struct assembly *assembly, size_t line)
{
    assembly->reading->tests_made++;
    return test_new(assembly->arena, line);
}

struct clip assembly_clip(const struct assembly *assembly)
{
    const size_t wanted = assembly->options->max_output;
    return (struct clip){.limit = wanted > SMALLEST_CLIP ? wanted : SMALLEST_CLIP};
}

const char *assembly_keep(struct assembly *assembly, struct span text)
{
    text = span_trim_end(span_from(text, span_count_leading(text, "\n")));
    struct clip clip = {.limit = assembly->options->max_output};
    if (text.length <= clip.limit)
        return arena_text_or_null(assembly->arena, text);
    clip_add(&clip, text);
    const char *kept = arena_text(assembly->arena, clip_take(&clip));
    clip_free(&clip);
    return kept;
}

const char *assembly_keep_line(struct assembly *assembly, struct span text)
{
    return assembly_keep(assembly, span_head(text, span_find_byte(text, '\n')));
}

const char *assembly_sentence(struct assembly *assembly, const char *format, ...)
{
    char sentence[LONGEST_SENTENCE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sentence, sizeof sentence, format, arguments);
    va_end(arguments);
    return arena_text(assembly->arena, span_head_utf8(span_of(sentence), sizeof sentence - 8));
}

void test_set_message(struct assembly *assembly, struct tg_test *test, struct span text)
{
    if (text.length || test->extra->message)
        test_edit(assembly->arena, test)->message = assembly_keep_line(assembly, text);
}

void test_add_attempt(struct assembly *assembly, struct tg_test *test, struct tg_test **latest, struct tg_test *attempt)
{
    test_edit(assembly->arena, *latest ? *latest : test)->retry = attempt;
    *latest = attempt;
}

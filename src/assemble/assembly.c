#include "assemble/assembly.h"

#include "assemble/explanation.h"

#include <stdarg.h>

enum { SMALLEST_CLIP = 65536, LONGEST_SENTENCE = 2048 };

struct assembly assembly_new(struct reading *reading)
{
    struct arena *arena = &reading->report->arena;
    const tg_options *options = reading->options;
    return (struct assembly){.reading = reading,
                             .options = options,
                             .arena = arena,
                             .source = arena_text(arena, span_of(reading->source)),
                             .env_pattern =
                                 options->env_pattern ? pattern_new(options->env_pattern, PATTERN_USER, NULL) : NULL,
                             .explanation = options->explain ? explanation_new() : NULL};
}

void assembly_free(struct assembly *assembly)
{
    patterns_free(&assembly->patterns);
    pattern_free(assembly->env_pattern);
    buffer_free(&assembly->scratch);
    buffer_free(&assembly->parser_scratch);
    digests_free(&assembly->failing_lines);
    explanation_free(assembly->explanation);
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

#include "runners/gleaning.h"

enum { SMALLEST_CLIP = 65536 };

struct gleaning gleaning_new(struct reading *reading)
{
    struct arena *arena = &reading->report->arena;
    return (struct gleaning){.reading = reading, .arena = arena, .source = arena_text(arena, span_of(reading->source))};
}

void gleaning_free(struct gleaning *gleaning)
{
    for (size_t i = 0; i < MOST_PATTERNS; i++)
        pattern_free(gleaning->patterns[i].compiled);
    buffer_free(&gleaning->scratch);
}

const struct pattern *gleaning_match(struct gleaning *gleaning, const char *source, struct span text)
{
    size_t i = 0;
    while (i + 1 < MOST_PATTERNS && gleaning->patterns[i].source && gleaning->patterns[i].source != source)
        i++;
    if (gleaning->patterns[i].source != source) {
        pattern_free(gleaning->patterns[i].compiled);
        gleaning->patterns[i].source = source;
        gleaning->patterns[i].compiled = pattern_new(source, PATTERN_BYTES, NULL);
    }
    struct pattern *pattern = gleaning->patterns[i].compiled;
    return pattern && pattern_match(pattern, text) ? pattern : NULL;
}

struct tg_test *gleaning_test(struct gleaning *gleaning, size_t line)
{
    gleaning->reading->tests_made++;
    return test_new(gleaning->arena, line);
}

const char *gleaning_classname(struct gleaning *gleaning, struct span classname)
{
    if (!gleaning->latest_classname || !span_is(classname, gleaning->latest_classname))
        gleaning->latest_classname = arena_text(gleaning->arena, classname);
    return gleaning->latest_classname;
}

struct clip gleaning_clip(const struct gleaning *gleaning)
{
    const size_t wanted = gleaning->reading->options->max_output;
    return (struct clip){.limit = wanted > SMALLEST_CLIP ? wanted : SMALLEST_CLIP};
}

const char *gleaning_keep(struct gleaning *gleaning, struct span text)
{
    text = span_trim_end(span_from(text, span_count_leading(text, "\n")));
    struct clip clip = {.limit = gleaning->reading->options->max_output};
    if (text.length <= clip.limit)
        return arena_text_or_null(gleaning->arena, text);
    clip_add(&clip, text);
    const char *kept = arena_text(gleaning->arena, clip_take(&clip));
    clip_free(&clip);
    return kept;
}

const char *gleaning_keep_line(struct gleaning *gleaning, struct span text)
{
    return gleaning_keep(gleaning, span_head(text, span_find_byte(text, '\n')));
}

void gleaning_apply_capture(const struct gleaning *gleaning, const struct tg_run *run, struct tg_test *test)
{
    const enum capture capture = gleaning->reading->options->capture;
    for (; test; test = test->extra->retry)
        if (capture == CAPTURE_NONE || (capture == CAPTURE_FAILED && !test_is_red(run, test)))
            test_edit(NULL, test)->output = NULL;
}

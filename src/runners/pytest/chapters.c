#include "runners/pytest/chapters.h"

#include "base/memory.h"
#include "runners/pytest/listings.h"

struct span rule_title(struct span text, char mark)
{
    text = span_trim_end(text);
    if (span_last(text) != mark || text.start[0] != mark)
        return NO_SPAN;
    while (span_last(text) == mark)
        text.length--;
    while (span_at(text, 0) == mark)
        text = span_from(text, 1);
    return span_skip(&text, " ") && span_chop(&text, " ") ? text : NO_SPAN;
}

enum chapter chapter_of(struct span title)
{
    static const struct {
        const char *title;
        enum chapter chapter;
    } chapters[] = {{"RERUNS", CHAPTER_RERUNS},
                    {"ERRORS", CHAPTER_ERRORS},
                    {"FAILURES", CHAPTER_FAILURES},
                    {"XFAILURES", CHAPTER_CALM},
                    {"PASSES", CHAPTER_CALM},
                    {"XPASSES", CHAPTER_CALM},
                    {"short test summary info", CHAPTER_SUMMARY},
                    {"rerun test summary info", CHAPTER_SUMMARY},
                    {"warnings summary", CHAPTER_OTHER},
                    {"warnings summary (final)", CHAPTER_OTHER}};
    for (size_t i = 0; i < COUNT_OF(chapters); i++)
        if (span_is(title, chapters[i].title))
            return chapters[i].chapter;
    return span_starts(title, "slowest ") && span_ends(title, " durations") ? CHAPTER_DURATIONS : CHAPTER_NONE;
}

struct chapters chapters_new(const struct gleaning *gleaning)
{
    return (struct chapters){.traceback = gleaning_clip(gleaning), .captured = gleaning_clip(gleaning)};
}

static void end_section(struct chapters *chapters, struct session *session)
{
    if (chapters->place != TEXT_OUTSIDE) {
        struct section *section = &session->sections[session->section_count - 1];
        struct arena *arena = session->gleaning->arena;
        section->details = arena_text_or_null(arena, span_trim_end(clip_take(&chapters->traceback)));
        const struct span captured = clip_take(&chapters->captured);
        if (section->kind != SECTION_CALM || session->gleaning->reading->options->capture == CAPTURE_ALL)
            section->output = arena_text_or_null(arena, span_trim_end(captured));
    }
    chapters->place = TEXT_OUTSIDE;
}

void chapters_turn(struct chapters *chapters, struct session *session, enum chapter chapter)
{
    end_section(chapters, session);
    chapters->chapter = chapter;
}

static void start_section(struct chapters *chapters, struct session *session, struct span title, size_t line)
{
    static const enum section_kind kinds[] = {[CHAPTER_RERUNS] = SECTION_RERUN,
                                              [CHAPTER_ERRORS] = SECTION_ERROR,
                                              [CHAPTER_FAILURES] = SECTION_FAILURE,
                                              [CHAPTER_CALM] = SECTION_CALM};
    end_section(chapters, session);
    struct section section = {
        .heading = arena_text(session->gleaning->arena, title), .line = line, .kind = kinds[chapters->chapter]};
    title = span_of(section.heading);
    if (span_skip(&title, "ERROR at setup of "))
        section.phase = PHASE_SETUP;
    else if (span_skip(&title, "ERROR at teardown of "))
        section.phase = PHASE_TEARDOWN;
    else if (span_skip(&title, "ERROR collecting "))
        section.phase = PHASE_COLLECT;
    else
        span_skip(&title, "ERROR at call of ");
    section.title = title.start;
    if (session_add_section(session, section))
        chapters->place = TEXT_TRACEBACK;
}

static bool has_sections(const struct chapters *chapters)
{
    return chapters->chapter >= CHAPTER_RERUNS && chapters->chapter <= CHAPTER_CALM;
}

/* A long title keeps one underscore on each side; "_ _ _ _" divides the frames of a traceback. */
bool chapters_is_title(const struct chapters *chapters, struct span text)
{
    text = span_trim_end(text);
    const struct span title = rule_title(text, '_');
    if (!has_sections(chapters) || span_count_leading(title, "_ ") == title.length)
        return false;
    size_t columns = 0;
    for (size_t i = 0; i < text.length; i++)
        columns += !is_utf8_continuation(text.start[i]);
    return chapters->place == TEXT_OUTSIDE ||
           (columns + 4 >= chapters->width && (columns <= chapters->width + 4 || text.start[1] == ' '));
}

void chapters_add_text(struct chapters *chapters, struct span text)
{
    if (chapters->place != TEXT_OUTSIDE)
        clip_add_line(chapters->place == TEXT_CAPTURED ? &chapters->captured : &chapters->traceback, text);
}

/* Plugins print these straight after the last section. */
static bool is_afterword(struct span title)
{
    return span_starts(title, "generated ") || span_starts(title, "Generated ") || span_starts(title, "coverage: ") ||
           span_starts(title, "benchmark");
}

static const char crash_line_pattern[] = "^[^ >:][^:]*+(?::\\\\[^:]++)?:\\d++: .";

/* --tb=line has no titles: each failure ends in "path:line: message". */
static bool read_untitled(struct chapters *chapters, struct session *session, const struct line *line)
{
    if (chapters->place == TEXT_OUTSIDE) {
        if (chapters->chapter != CHAPTER_FAILURES || !line->text.length || (!session->has_header && !session->style))
            return false;
        start_section(chapters, session, NO_SPAN, line->number);
    }
    if (chapters->place == TEXT_OUTSIDE || *session->sections[session->section_count - 1].heading ||
        !gleaning_match(session->gleaning, crash_line_pattern, line->text))
        return false;
    clip_add_line(&chapters->traceback, line->text);
    end_section(chapters, session);
    return true;
}

bool chapters_read(struct chapters *chapters, struct session *session, const struct line *line)
{
    const struct span text = line->text;
    if (chapters->chapter == CHAPTER_SUMMARY)
        return listing_read_summary(session, line);
    if (chapters->chapter == CHAPTER_DURATIONS)
        return listing_read_duration(session, line);
    const struct span note = rule_title(text, '-');
    if (chapters_is_title(chapters, text)) {
        start_section(chapters, session, rule_title(text, '_'), line->number);
        return true;
    }
    if (is_afterword(note)) {
        chapters_turn(chapters, session, CHAPTER_OTHER);
        return true;
    }
    if (read_untitled(chapters, session, line))
        return true;
    if (chapters->place == TEXT_TRACEBACK && span_starts(note, "Captured "))
        chapters->place = TEXT_CAPTURED;
    /* xdist opens each section with its worker's platform. */
    if (chapters->traceback.kept.length || !span_starts(text, "[gw") || !span_contains(text, " -- Python "))
        chapters_add_text(chapters, text);
    return chapters->place != TEXT_OUTSIDE;
}

void chapters_free(struct chapters *chapters)
{
    clip_free(&chapters->traceback);
    clip_free(&chapters->captured);
}

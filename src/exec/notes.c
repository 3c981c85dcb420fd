#include "exec/notes.h"

#include "base/memory.h"

enum { MOST_FIELDS = 7 };

static const struct {
    const char *name;
    enum field fields[MOST_FIELDS + 1];
} kinds[] = {
    [NOTE_RUN] = {"run",
                  {FIELD_RUNNER, FIELD_PROCESS, FIELD_ENV, FIELD_MODULE, FIELD_DIRECTORY, FIELD_COMMAND,
                   FIELD_IS_RETRY}},
    [NOTE_START] = {"start", {FIELD_ID, FIELD_NAME, FIELD_FILE, FIELD_DESCRIPTION}},
    [NOTE_RESULT] = {"result",
                     {FIELD_ID, FIELD_STATUS, FIELD_EXCEPTION, FIELD_MESSAGE, FIELD_FILE, FIELD_LINE, FIELD_TEXT}},
    [NOTE_OUTPUT] = {"output", {FIELD_ID, FIELD_TEXT}},
    [NOTE_PROPERTY] = {"property", {FIELD_ID, FIELD_KEY, FIELD_VALUE}},
    [NOTE_AGAIN] = {"again", {FIELD_ID, FIELD_SECONDS}},
    [NOTE_STOP] = {"stop", {FIELD_ID, FIELD_SECONDS}},
    [NOTE_RESUME] = {"resume", {FIELD_ID}},
    [NOTE_FAILURE] = {"failure", {FIELD_MESSAGE}},
    [NOTE_DEATH] = {"death", {FIELD_EXCEPTION, FIELD_MESSAGE, FIELD_TEXT, FIELD_IS_WANTED}},
    [NOTE_COUNT] = {"count", {FIELD_KEY, FIELD_VALUE}},
    [NOTE_END] = {"end", {FIELD_RED_RESULTS, FIELD_HAS_FAILED, FIELD_STOPPED_EARLY, FIELD_SECONDS}},
};

static bool take_field(struct span *rest, struct span *field)
{
    const size_t end = span_find_byte(*rest, '\0');
    if (end == NOT_FOUND)
        return false;
    *field = span_head(*rest, end);
    *rest = span_from(*rest, end + 1);
    return true;
}

enum note_result note_take(struct span *rest, struct note *note)
{
    struct span after = *rest;
    struct span name;
    if (!take_field(&after, &name))
        return NOTE_UNFINISHED;
    size_t kind = 0;
    while (kind < COUNT_OF(kinds) && !span_is(name, kinds[kind].name))
        kind++;
    if (kind == COUNT_OF(kinds))
        return NOTE_MALFORMED;
    note->kind = (enum note_kind)kind;
    for (const enum field *field = kinds[kind].fields; *field != FIELD_NONE; field++)
        if (!take_field(&after, &note->fields[*field]))
            return NOTE_UNFINISHED;
    *rest = after;
    return NOTE_TAKEN;
}

bool note_flag(const struct note *note, enum field field)
{
    return span_is(note->fields[field], "1");
}

size_t note_number(const struct note *note, enum field field)
{
    struct span text = note->fields[field];
    size_t number = 0;
    return span_take_count(&text, &number) ? number : 0;
}

#include "model/explanation.h"

#include "base/buffer.h"
#include "base/memory.h"

/* A progress bar can draw one line any number of times. */
enum { LONGEST_JOINED_LINE = 1000 };

struct explained_line *explanation_line(struct explanation *explanation, size_t number)
{
    while (explanation->count <= number / EXPLAINED_LINES) {
        struct explained_lines **blocks = memory_grow(explanation->blocks, explanation->count, &explanation->capacity,
                                                      sizeof(struct explained_lines *));
        struct explained_lines *block = arena_new(explanation->arena, 1, sizeof *block);
        explanation->blocks = blocks ? blocks : explanation->blocks;
        if (!blocks || !block)
            return NULL;
        block->source = explanation->source;
        block->first_number = explanation->count * EXPLAINED_LINES;
        if (explanation->count)
            blocks[explanation->count - 1]->next = block;
        blocks[explanation->count++] = block;
    }
    return &explanation->blocks[number / EXPLAINED_LINES]->lines[number % EXPLAINED_LINES];
}

void explanation_add_text(struct explanation *explanation, size_t number, struct span text)
{
    struct explained_line *line = explanation_line(explanation, number);
    if (line && (!line->text || !*line->text)) {
        line->text = arena_text(explanation->arena, text);
    } else if (line && text.length && strlen(line->text) < LONGEST_JOINED_LINE) {
        struct buffer joined = {0};
        buffer_format(&joined, "%s\r", line->text);
        buffer_add(&joined, text);
        line->text = arena_text(explanation->arena, buffer_span(&joined));
        buffer_free(&joined);
    }
}

void explanation_mark(struct explanation *explanation, size_t number, enum role role, const char *rule,
                      const char *test)
{
    struct explained_line *line = explanation_line(explanation, number);
    if (!line || role < line->role)
        return;
    line->role = role;
    line->rule = rule && !span_starts(span_of(line->rule), "prefix ") ? rule : line->rule;
    line->test = test ? test : line->test;
}

const char *role_name(enum role role)
{
    static const char *const names[] = {[ROLE_TEXT] = "text",
                                        [ROLE_RUNNER] = "runner",
                                        [ROLE_OUTPUT] = "output",
                                        [ROLE_CAPTURED] = "captured output",
                                        [ROLE_TRACEBACK] = "traceback",
                                        [ROLE_ECHO] = "echo",
                                        [ROLE_MARKER] = "marker",
                                        [ROLE_JOINED] = "joined",
                                        [ROLE_ENVIRONMENT] = "environment",
                                        [ROLE_RUN_START] = "run start",
                                        [ROLE_DOTS] = "dots",
                                        [ROLE_TEST_START] = "test start",
                                        [ROLE_SUBTEST] = "subtest",
                                        [ROLE_RESULT] = "result",
                                        [ROLE_RETRY] = "retry",
                                        [ROLE_HEADING] = "failure heading",
                                        [ROLE_SUMMARY] = "summary",
                                        [ROLE_DURATION] = "duration",
                                        [ROLE_RUN_FAILURE] = "run failure",
                                        [ROLE_COUNTS] = "counts"};
    return names[role];
}

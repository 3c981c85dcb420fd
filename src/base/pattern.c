#include "base/pattern.h"

#include "base/memory.h"

#include <stdatomic.h>
#include <stdlib.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum { HEAP_LIMIT_KIB = 32 << 10 };

static _Thread_local unsigned abandoned_kinds;

struct pattern {
    pcre2_code *code;
    pcre2_match_data *match;
    pcre2_match_context *limits;
    const char *subject;
    enum pattern_kind kind;
    bool owns_code;
    bool gave_up;
};

/* Compiling takes longer than reading a small log, so our own patterns are compiled once for the process. The list
 * only grows. Two threads may both add one pattern, which does no harm. */
static _Atomic(struct shared_code *) shared_codes;

struct shared_code {
    struct shared_code *next;
    pcre2_code *code;
    char source[];
};

static uint32_t flags_of(enum pattern_kind kind)
{
    const uint32_t by_character = PCRE2_UTF | PCRE2_UCP | PCRE2_MATCH_INVALID_UTF | PCRE2_NEVER_BACKSLASH_C;
    switch (kind) {
    case PATTERN_USER:
        return by_character;
    case PATTERN_USER_PREFIX:
        return by_character | PCRE2_ANCHORED;
    case PATTERN_BYTES:
        break;
    }
    return 0;
}

static pcre2_code *compile(const char *source, enum pattern_kind kind, struct buffer *problem)
{
    int error = 0;
    PCRE2_SIZE offset = 0;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)source, PCRE2_ZERO_TERMINATED, flags_of(kind), &error, &offset, NULL);
    if (code) {
#ifndef TG_NO_JIT /* valgrind cannot follow JIT code, and a fuzzer would mostly be compiling it */
        pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
#endif
    } else if (error == PCRE2_ERROR_HEAP_FAILED) {
        memory_note_failure();
    } else if (problem) {
        PCRE2_UCHAR message[160];
        pcre2_get_error_message(error, message, sizeof message);
        buffer_format(problem, "%s at offset %zu", (const char *)message, (size_t)offset);
    }
    return code;
}

static pcre2_code *shared_code_of(const char *source, struct buffer *problem)
{
    struct shared_code *first = atomic_load(&shared_codes);
    for (const struct shared_code *known = first; known; known = known->next)
        if (strcmp(known->source, source) == 0)
            return known->code;
    const size_t size = strlen(source) + 1;
    struct shared_code *added = memory_new(1, sizeof *added + size);
    if (added)
        added->code = compile(source, PATTERN_BYTES, problem);
    if (!added || !added->code) {
        free(added);
        return NULL;
    }
    memcpy(added->source, source, size);
    do
        added->next = first;
    while (!atomic_compare_exchange_weak(&shared_codes, &first, added));
    return added->code;
}

struct pattern *pattern_new(const char *source, enum pattern_kind kind, struct buffer *problem)
{
    struct pattern *pattern = memory_new(1, sizeof *pattern);
    if (!pattern)
        return NULL;
    pattern->kind = kind;
    pattern->owns_code = kind != PATTERN_BYTES;
    pattern->code = pattern->owns_code ? compile(source, kind, problem) : shared_code_of(source, problem);
    if (pattern->code) {
        pattern->match = pcre2_match_data_create_from_pattern(pattern->code, NULL);
        pattern->limits = pcre2_match_context_create(NULL);
        if (pattern->match && pattern->limits) {
            pcre2_set_heap_limit(pattern->limits, HEAP_LIMIT_KIB);
            return pattern;
        }
        memory_note_failure();
    }
    pattern_free(pattern);
    return NULL;
}

bool pattern_has_group(const struct pattern *pattern, const char *name)
{
    return pcre2_substring_number_from_name(pattern->code, (PCRE2_SPTR)name) != PCRE2_ERROR_NOSUBSTRING;
}

static int run(const struct pattern *pattern, size_t length, uint32_t flags)
{
    return pcre2_match(pattern->code, (PCRE2_SPTR)pattern->subject, length, 0, flags, pattern->match, pattern->limits);
}

bool pattern_match(struct pattern *pattern, struct span text)
{
    if (pattern->gave_up && pattern->kind != PATTERN_BYTES)
        return false;
    /* The limit grows with the text: a long line still matches, and backtracking stays linear. */
    const size_t steps = 100000 + 16 * text.length;
    pcre2_set_match_limit(pattern->limits, steps < UINT32_MAX ? (uint32_t)steps : UINT32_MAX);
    pattern->subject = text.length ? text.start : "";
    int result = run(pattern, text.length, 0);
    /* A repeated group fills the JIT's stack within 1,500 bytes. The interpreter uses the heap. */
    if (result == PCRE2_ERROR_JIT_STACKLIMIT)
        result = run(pattern, text.length, PCRE2_NO_JIT);
    if (result == PCRE2_ERROR_NOMEMORY) {
        memory_note_failure();
    } else if (result < PCRE2_ERROR_NOMATCH) {
        pattern->gave_up = true;
        abandoned_kinds |= 1U << pattern->kind;
    }
    return result >= 0;
}

unsigned pattern_take_abandoned(void)
{
    const unsigned kinds = abandoned_kinds;
    abandoned_kinds = 0;
    return kinds;
}

bool pattern_gave_up(const struct pattern *pattern)
{
    return pattern && pattern->gave_up;
}

struct span pattern_group(const struct pattern *pattern, const char *name)
{
    const int number = pcre2_substring_number_from_name(pattern->code, (PCRE2_SPTR)name);
    if (number < 0)
        return NO_SPAN;
    const PCRE2_SIZE *const ends = pcre2_get_ovector_pointer(pattern->match) + 2 * (size_t)number;
    return ends[0] == PCRE2_UNSET ? NO_SPAN : (struct span){pattern->subject + ends[0], ends[1] - ends[0]};
}

size_t pattern_start(const struct pattern *pattern)
{
    return pcre2_get_ovector_pointer(pattern->match)[0];
}

size_t pattern_end(const struct pattern *pattern)
{
    return pcre2_get_ovector_pointer(pattern->match)[1];
}

void pattern_free(struct pattern *pattern)
{
    if (!pattern)
        return;
    pcre2_match_context_free(pattern->limits);
    pcre2_match_data_free(pattern->match);
    if (pattern->owns_code)
        pcre2_code_free(pattern->code);
    free(pattern);
}

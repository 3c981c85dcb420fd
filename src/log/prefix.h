/* A prefix that was learned from the log: the text before an anchor, with what varies from line to line left open.
 *
 *     [10:11:12] worker-2 INFO 0.31s |      becomes      [<time>] worker-2 <level> <duration> |
 *
 * The spaces within it may vary too. */
#ifndef LOG_PREFIX_H
#define LOG_PREFIX_H

#include "base/buffer.h"
#include "log/line.h"

enum { LONGEST_PREFIX = 240, MOST_TOKENS = 64 };

enum token_kind {
    TOKEN_WORD,
    TOKEN_SIGN, /* one byte of punctuation */
    TOKEN_STAMP,
    TOKEN_TIME,
    TOKEN_INTEGER,
    TOKEN_DECIMAL,
    TOKEN_DURATION, /* "26s", "1m5.2s" */
    TOKEN_ID,       /* hexadecimal */
    TOKEN_LEVEL,    /* "INFO", "stderr" */
    TOKEN_CALENDAR, /* "Mar", "Tue", "PM" */
};

struct prefix {
    char example[LONGEST_PREFIX];
    struct token {
        enum token_kind kind;
        uint8_t start; /* within the example */
        uint8_t length;
        bool is_fixed;
    } tokens[MOST_TOKENS];
    size_t count;
    size_t gap;                     /* the blanks that follow it */
    char shape[2 * LONGEST_PREFIX]; /* for people, and the name of its stream */
};

struct sample_line {
    struct span text;
    size_t anchor; /* where one starts, or NOT_FOUND */
};

/* Finds the prefix that `before`, the text before an anchor, is an example of, if the `count` lines around bear it out.
 * The anchor's line is among them. */
bool prefix_learn(struct prefix *prefix, struct span before, const struct sample_line *lines, size_t count);

/* Takes the prefix off *text, and sets *clock if it holds a time. */
bool prefix_take(const struct prefix *prefix, struct span *text, struct line_clock *clock);

/* Whether `name` is a level or a duration, and so names no stream. */
bool prefix_varies(struct span name);

#endif

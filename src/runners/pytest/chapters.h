/* The report after the tests: chapters under "==== FAILURES ====" and the like, some divided into sections. */
#ifndef RUNNERS_PYTEST_CHAPTERS_H
#define RUNNERS_PYTEST_CHAPTERS_H

#include "runners/pytest/session.h"

enum chapter {
    CHAPTER_NONE, /* not a title of pytest's */
    CHAPTER_RERUNS,
    CHAPTER_ERRORS,
    CHAPTER_FAILURES,
    CHAPTER_CALM, /* PASSES, XPASSES, XFAILURES */
    CHAPTER_DURATIONS,
    CHAPTER_SUMMARY,
    CHAPTER_OTHER,
};

/* The text in the middle of a rule such as "==== title ====", or nothing. */
struct span rule_title(struct span text, char mark);

enum chapter chapter_of(struct span title);

struct chapters {
    enum chapter chapter;
    size_t width; /* of the session's rules; 0 until one is seen */
    enum { TEXT_OUTSIDE, TEXT_TRACEBACK, TEXT_CAPTURED } place;
    struct clip traceback;
    struct clip captured;
};

struct chapters chapters_new(const struct gleaning *gleaning);

/* Ends the open section and starts `chapter`. */
void chapters_turn(struct chapters *chapters, struct session *session, enum chapter chapter);

/* Whether the line has the form and width of a section's title. */
bool chapters_is_title(const struct chapters *chapters, struct span text);

/* Whether the line was understood, or lay within a section. */
bool chapters_read(struct chapters *chapters, struct session *session, const struct line *line);

/* Adds a line to the open section, if there is one, without reading it. */
void chapters_add_text(struct chapters *chapters, struct span text);

void chapters_free(struct chapters *chapters);

#endif

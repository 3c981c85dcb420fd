/* What the parts of trial's parser share. */
#ifndef RUNNERS_TRIAL_STATE_H
#define RUNNERS_TRIAL_STATE_H

#include "base/clip.h"
#include "runners/plain.h"

enum { TRIAL_WIDTH = 79 };

struct trial_progress {
    /* The lines just read that may name a module or a class, the latest last. */
    struct owner_line {
        struct buffer name;
        size_t indent;
    } owner_lines[2];
    size_t owner_line_count;
    struct buffer module;
    struct buffer class;
    bool awaits_result; /* the latest test has none, however doubtful */
};

struct trial_report {
    enum { TRIAL_NO_SECTION, TRIAL_SECTION, TRIAL_QUOTE } place; /* a quote is another run within a section */
    char rule;                                                   /* '=' or '-' after one, else NUL */
    enum tg_status status;
    struct clip text;  /* of the section, for its second and later tests */
    struct buffer ids; /* the latest lines, which are its tests if a rule follows */
    size_t ids_line;
    struct counts counts; /* their line is 0 until "Ran N tests" */
    bool is_ruled;        /* that stood under trial's rule, or within its run */
};

struct trial {
    struct trial_progress progress;
    struct trial_report report;
    bool is_in_report;
    bool has_closed; /* the line just read ended the run */
};

/* Takes "[OK]" or another result off the end of *text. */
bool trial_chop_result(struct span *text, enum tg_status *status);

/* Whether a line without its indentation could name a module, a class or a test. */
bool trial_progress_may_start(struct span text);
void trial_progress_read(struct trial_progress *progress, struct event_sink *sink, struct span text);

/* False if the line is no part of a report. */
bool trial_report_read(struct trial *parser, struct event_sink *sink, const struct line *line);

/* Emits what is held back of a section. */
void trial_report_end(struct trial_report *report, struct event_sink *sink);

#endif

/* What the recorder and testglean tell each other, through files in a private folder.
 *
 * Each run creates the first of run-1, run-2 and so on that is free, and appends its notes. A note is its kind and a
 * fixed number of fields, each ended by NUL. A recorder that cannot go on empties the file.
 *
 * After the notes "run" and "end" the runner waits for an answer, so that testglean knows which of the output is the
 * run's. An answer is a file of fields, ended by an empty one:
 *
 * - run-N.start has the seconds until the time-out or 0; whether all output is kept; whether the run is a rerun;
 *   whether it may check a coverage threshold; and ids, after "-" to leave the test out or after "!" to run it last.
 * - run-N.end has whether --known excuses the run.
 *
 * Under --timeout each process of the run offers its stacks in run-N.stacks-1, run-N.stacks-2 and so on. */
#ifndef EXEC_NOTES_H
#define EXEC_NOTES_H

#include "base/span.h"

enum note_kind {
    NOTE_RUN,
    NOTE_START,
    NOTE_RESULT, /* any but a pass; a test may have several */
    NOTE_OUTPUT, /* all of it so far */
    NOTE_PROPERTY,
    NOTE_AGAIN, /* an attempt has ended, and a plugin starts another */
    NOTE_STOP,
    NOTE_RESUME,  /* a test that has stopped has a further result */
    NOTE_FAILURE, /* that is no test's */
    NOTE_DEATH,   /* by an exception */
    NOTE_COUNT,   /* of the closing line */
    NOTE_END,
};

enum field {
    FIELD_NONE,
    FIELD_RUNNER,
    FIELD_PROCESS,
    FIELD_ENV,
    FIELD_MODULE,    /* that __main__ stands for */
    FIELD_DIRECTORY, /* pytest's rootdir */
    FIELD_COMMAND,   /* the runner's folder and arguments */
    FIELD_IS_RETRY,
    FIELD_ID,
    FIELD_NAME, /* unittest: how the id ends; pytest: the id from the rootdir, if that differs */
    FIELD_FILE,
    FIELD_LINE,
    FIELD_DESCRIPTION,
    FIELD_STATUS,
    FIELD_EXCEPTION,
    FIELD_MESSAGE,
    FIELD_TEXT,
    FIELD_KEY,
    FIELD_VALUE,
    FIELD_SECONDS, /* empty if unknown */
    FIELD_IS_WANTED,
    FIELD_RED_RESULTS, /* failures and errors, by the runner's own count */
    FIELD_HAS_FAILED,
    FIELD_STOPPED_EARLY,
    FIELD_COUNT,
};

struct note {
    enum note_kind kind;
    struct span fields[FIELD_COUNT]; /* only those of its kind are set */
};

enum note_result { NOTE_TAKEN, NOTE_UNFINISHED, NOTE_MALFORMED };

/* Takes the first note off *rest. */
enum note_result note_take(struct span *rest, struct note *note);

bool note_flag(const struct note *note, enum field field);

/* 0 for an empty field. */
size_t note_number(const struct note *note, enum field field);

#endif

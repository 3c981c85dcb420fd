/* Following the recorder's files while the command runs, and answering its runs. */
#ifndef EXEC_RECORDING_H
#define EXEC_RECORDING_H

#include "exec/output_tail.h"
#include "exec/recorded_run.h"

struct notes_file {
    struct recorded_run recorded;
    size_t number;
    FILE *stream;         /* NULL once no more is to be read */
    uint64_t size;        /* read so far */
    struct buffer unread; /* the start of a note */
    bool has_question;    /* its runner is waiting */
    bool is_repeated;
    struct notes_file *next;
};

/* Starts zeroed but for the first three. */
struct recording {
    const char *folder; /* NULL if nothing is recorded */
    struct assembly *assembly;
    const struct output_tail *output; /* of the present attempt */
    size_t attempt;
    struct notes_file *files; /* in the order in which they were made */
    struct notes_file *last_file;
    struct notes_file *first_open; /* none before it is still read */
    struct buffer path;
};

/* Takes in the new notes, and returns whether anything has changed. */
bool recording_read(struct recording *recording);

bool recording_has_question(const struct recording *recording);

/* Call it once all that was printed before the question has been read. `seconds_left` is 0 without a time-out. */
void recording_answer(struct recording *recording, double seconds_left);

/* Whether some run has begun and is still alive. */
bool recording_is_in_run(const struct recording *recording);

/* Takes the stacks that the open runs have written. Returns whether all their processes have. */
bool recording_read_stacks(struct recording *recording);

/* The command has ended, and its output has been read. */
void recording_end_attempt(struct recording *recording);

void recording_free(struct recording *recording);

#endif

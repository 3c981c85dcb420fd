/* One line of JSON Lines, turned into a run or a test. An absent key reads as null, and an unknown one is ignored. */
#ifndef READ_RECORD_H
#define READ_RECORD_H

#include "model/report.h"

#include <jansson.h>

enum record_type { RECORD_MALFORMED, RECORD_RUN, RECORD_TEST, RECORD_EMPTY_LOG, RECORD_OTHER };

struct record {
    json_t *object;
    enum record_type type;
    char problem[JSON_ERROR_TEXT_LENGTH + 40]; /* the first thing found wrong with it, or empty */
};

void record_open(struct record *record, struct span line);
void record_close(struct record *record);

/* Which run a record is or belongs to. The source is lent by the record. False after a problem. */
bool record_place(struct record *record, struct span *source, size_t *number);

/* Whether it has the keys that tell it from the JSON that other programs log. */
bool record_is_ours(const struct record *record);

/* How many test records a run record says follow it, or NOT_FOUND. */
size_t record_promised_tests(struct record *record);

/* Both return NULL after a problem, or when memory runs out. A run comes without its source and number. */
struct tg_run *record_run(struct record *record, struct arena *arena);
struct tg_test *record_test(struct record *record, struct arena *arena, bool keep_output);

/* Adds nothing after a problem. */
void record_read_empty_log(struct record *record, struct tg_report *report, const char *stored_in);

/* For a test whose run record is gone, as it is after grep. */
struct tg_run *record_stand_in_run(struct record *record, struct arena *arena);

#endif

#include "write/jsonl.h"

#include "write/records.h"

static struct fields start_record(void *user)
{
    struct writer *writer = user;
    return fields_as_json(&writer->text);
}

static void end_record(void *user, struct fields *fields)
{
    buffer_add_text(fields->out, "}\n");
    writer_drain(user);
}

void jsonl_write(struct writer *writer, const struct tg_report *report)
{
    struct buffer opening = {0};
    struct buffer scratch = {0};
    for (size_t r = 0; r < report->runs.count; r++) {
        const struct tg_run *run = report->runs.items[r];
        struct fields fields = start_record(writer);
        record_add_run(&fields, run);
        end_record(writer, &fields);

        opening.length = 0;
        fields = fields_as_json(&opening);
        record_add_test_opening(&fields, run);
        fields.out = &writer->text;
        for (size_t t = 0; t < run->test_count; t++) {
            buffer_add(&writer->text, buffer_span(&opening));
            record_add_test(&fields, run, run->tests[t], &scratch);
            end_record(writer, &fields);
        }
    }
    buffer_free(&opening);
    buffer_free(&scratch);
}

void jsonl_write_triage(struct writer *writer, const struct tg_triage *triage)
{
    records_of_triage(triage, &(struct record_sink){start_record, end_record, writer});
}

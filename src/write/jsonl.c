#include "write/jsonl.h"

#include "base/stamp.h"
#include "write/json.h"

static void add_text_member(struct buffer *out, const char *lead, const char *text)
{
    buffer_add_text(out, lead);
    json_add_text(out, text);
}

static void add_declared(struct buffer *out, const struct tg_run *run)
{
    if (!run->declared) {
        buffer_add_text(out, "null");
        return;
    }
    buffer_add_byte(out, '{');
    for (size_t i = 0; i < run->declared_count; i++) {
        add_text_member(out, i ? "," : "", run->declared[i].word);
        buffer_add_byte(out, ':');
        buffer_add_count(out, run->declared[i].count);
    }
    buffer_add_byte(out, '}');
}

/* The keys that a test shares with its earlier attempts. */
static void add_outcome(struct buffer *out, const struct tg_test *test)
{
    static const char *const sources[] = {[DURATION_RUNNER] = "runner", [DURATION_CLOCK] = "clock"};
    add_text_member(out, "\"status\":", status_name(test->status));
    buffer_add_text(out, ",\"duration\":");
    json_add_seconds(out, test->duration);
    add_text_member(out, ",\"duration_source\":", sources[test->duration_source]);
    add_text_member(out, ",\"exception\":", test->extra->exception);
    add_text_member(out, ",\"message\":", test->extra->message);
    add_text_member(out, ",\"details\":", test->extra->details);
    add_text_member(out, ",\"output\":", test->extra->output);
    add_text_member(out, ",\"file\":", test->file);
    buffer_add_text(out, ",\"file_line\":");
    json_add_line(out, test->extra->file_line);
    buffer_add_text(out, ",\"line\":");
    json_add_line(out, test->line);
}

static void add_failure(struct buffer *out, const struct tg_test *failure)
{
    if (!failure) {
        buffer_add_text(out, "null");
        return;
    }
    add_text_member(out, "{\"name\":", failure->name);
    buffer_add_byte(out, ',');
    add_outcome(out, failure);
    buffer_add_byte(out, '}');
}

static void add_unnamed_groups(struct buffer *out, const struct tg_run *run)
{
    buffer_add_byte(out, '[');
    for (size_t i = 0; i < run->unnamed_group_count; i++) {
        const struct unnamed_tests *group = &run->unnamed_groups[i];
        add_text_member(out, i ? ",{\"file\":" : "{\"file\":", group->file);
        add_text_member(out, ",\"status\":", status_name(group->status));
        buffer_format(out, ",\"count\":%zu}", group->count);
    }
    buffer_add_byte(out, ']');
}

static void add_run(struct buffer *out, const struct tg_run *run)
{
    buffer_format(out, "{\"type\":\"run\",\"format\":%d", JSONL_FORMAT);
    add_text_member(out, ",\"source\":", run->source);
    buffer_format(out, ",\"run\":%zu", run->number);
    add_text_member(out, ",\"runner\":", run->runner->name);
    add_text_member(out, ",\"name\":", run->name);
    buffer_add_text(out, ",\"line\":");
    json_add_line(out, run->line);
    add_text_member(out, ",\"state\":", state_name(run->state));
    if (run->started >= 0) {
        buffer_add_text(out, ",\"started\":\"");
        stamp_add(out, run->started);
        buffer_add_byte(out, '"');
    } else {
        buffer_add_text(out, ",\"started\":null");
    }
    buffer_add_text(out, ",\"duration\":");
    json_add_seconds(out, run->duration);
    buffer_add_text(out, ",\"declared\":");
    add_declared(out, run);
    buffer_format(out, ",\"unnamed\":%zu,\"declared_failure\":%s", run->unnamed,
                  run->declared_failure ? "true" : "false");
    add_text_member(out, ",\"note\":", run->note);
    buffer_format(out, ",\"records\":%zu", run->test_count);
    add_text_member(out, ",\"env\":", run->env);
    buffer_add_text(out, ",\"failure\":");
    add_failure(out, run->failure);
    buffer_add_text(out, ",\"unnamed_groups\":");
    add_unnamed_groups(out, run);
    buffer_add_text(out, "}\n");
}

static void add_test(struct buffer *out, const struct tg_run *run, const struct tg_test *test)
{
    add_text_member(out, ",\"id\":", test->id);
    add_text_member(out, ",\"classname\":", test->classname);
    add_text_member(out, ",\"name\":", test->name);
    buffer_add_byte(out, ',');
    add_outcome(out, test);
    buffer_add_text(out, ",\"retries\":[");
    for (const struct tg_test *attempt = test->extra->retry; attempt; attempt = attempt->extra->retry) {
        buffer_add_byte(out, '{');
        add_outcome(out, attempt);
        buffer_add_text(out, attempt->extra->retry ? "}," : "}");
    }
    add_text_member(out, "],\"env\":", run->env);
    add_text_member(out, ",\"description\":", test->extra->description);
    buffer_add_text(out, "}\n");
}

void jsonl_write(struct writer *writer, const struct tg_report *report)
{
    struct buffer opening = {0};
    for (size_t r = 0; r < report->runs.count; r++) {
        const struct tg_run *run = report->runs.items[r];
        add_run(&writer->text, run);
        writer_drain(writer);
        opening.length = 0;
        add_text_member(&opening, "{\"type\":\"test\",\"source\":", run->source);
        buffer_format(&opening, ",\"run\":%zu", run->number);
        for (size_t t = 0; t < run->test_count; t++) {
            buffer_add(&writer->text, buffer_span(&opening));
            add_test(&writer->text, run, run->tests[t]);
            writer_drain(writer);
        }
    }
    buffer_free(&opening);
}

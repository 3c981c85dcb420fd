#include "write/html.h"

#include "analysis/causes.h"
#include "base/stamp.h"
#include "write/html/page.h"
#include "write/json.h"
#include "write/phrases.h"

static const unsigned char style[] = {
#include "write/html/report.css.inc"
};

static const unsigned char body[] = {
#include "write/html/report.html.inc"
};

static const unsigned char script[] = {
#include "write/html/report.js.inc"
};

static const struct page page = {"Test report", style, body, script};

/* A member and its comma, or nothing for NULL. */
static void add_member(struct buffer *out, const char *key, const char *text)
{
    if (!text)
        return;
    buffer_format(out, "\"%s\":", key);
    page_add_string(out, text);
    buffer_add_byte(out, ',');
}

/* Ends an array or object in which every item was followed by a comma. */
static void close_with(struct buffer *out, const char *closing)
{
    out->length -= span_last(buffer_span(out)) == ',';
    buffer_add_text(out, closing);
}

/* The members that a test shares with its earlier attempts. */
static void add_outcome(struct buffer *out, struct buffer *scratch, const struct tg_test *test)
{
    if (test->extra->exception || test->extra->message)
        add_member(out, "reason", phrase_reason(scratch, test));
    if (test->file)
        add_member(out, "place", phrase_place(scratch, test->file, test->extra->file_line));
    add_member(out, "details", test->extra->details);
    add_member(out, "output", test->extra->output);
}

/* [id, status, seconds, log line, classname, outcome]. To keep large reports small, the classname is 0 when it repeats
 * that of the test before, and the outcome is absent when there is nothing to tell. */
static void add_test(struct buffer *out, struct buffer *scratch, const struct tg_test *test, bool same_class)
{
    buffer_add_text(out, "\n[");
    page_add_string(out, test->id);
    buffer_add_byte(out, ',');
    buffer_add_count(out, test->status);
    buffer_add_byte(out, ',');
    json_add_seconds(out, test->duration);
    buffer_add_byte(out, ',');
    buffer_add_count(out, test->line);
    buffer_add_byte(out, ',');
    if (same_class)
        buffer_add_byte(out, '0');
    else
        page_add_string(out, test->classname);
    if (test->extra->exception || test->extra->message || test->extra->details || test->extra->output ||
        test->extra->retry) {
        buffer_add_text(out, ",{");
        add_outcome(out, scratch, test);
        buffer_add_text(out, test->extra->retry ? "\"retries\":[" : "");
        for (const struct tg_test *attempt = test->extra->retry; attempt; attempt = attempt->extra->retry) {
            buffer_add_byte(out, '{');
            add_member(out, "status", status_name(attempt->status));
            add_outcome(out, scratch, attempt);
            close_with(out, attempt->extra->retry ? "}," : "}]");
        }
        buffer_add_text(out, test_is_flaky(test) ? ",\"flaky\":true" : "");
        close_with(out, "}");
    }
    buffer_add_text(out, "],");
}

static void add_run(struct writer *writer, struct buffer *scratch, const struct tg_run *run)
{
    struct buffer *out = &writer->text;
    buffer_format(out, "\n{\"line\":%zu,\"unnamed\":%zu,\"hiddenFailure\":%s,", run->line, run->unnamed,
                  run_hidden_failure(run) ? "true" : "false");
    add_member(out, "source", phrase_place(scratch, run->source, 0));
    add_member(out, "title", phrase_run(scratch, run));
    add_member(out, "state", state_name(run->state));
    add_member(out, "remark", run_remark(run));
    if (run->started >= 0) {
        scratch->length = 0;
        stamp_add(scratch, run->started);
        add_member(out, "started", buffer_text(scratch));
    }
    buffer_add_text(out, "\"seconds\":");
    json_add_seconds(out, run_seconds(run));
    buffer_add_text(out, ",\"tests\":[");
    for (size_t t = 0; t < run->test_count; t++) {
        writer_drain(writer);
        add_test(out, scratch, run->tests[t], t && strcmp(run->tests[t]->classname, run->tests[t - 1]->classname) == 0);
    }
    close_with(out, "]},");
}

/* Each cause names its tests by their places in the whole report. Frees `causes`. */
static void add_causes(struct writer *writer, struct buffer *scratch, const char *key, struct causes causes)
{
    struct buffer *out = &writer->text;
    buffer_format(out, "\n\"%s\":[", key);
    for (size_t i = 0; i < causes.count; i++) {
        writer_drain(writer);
        buffer_format(out, "\n{\"varies\":%s,", causes.items[i].varies ? "true" : "false");
        add_member(out, "reason", phrase_reason(scratch, causes.items[i].first->test));
        buffer_add_text(out, "\"tests\":[");
        for (const struct cause_member *member = causes.items[i].first; member; member = member->next) {
            buffer_add_count(out, member->order);
            buffer_add_text(out, member->next ? "," : "]},");
        }
    }
    close_with(out, "],");
    causes_free(&causes);
}

void html_write(struct writer *writer, const struct tg_report *report)
{
    struct buffer *out = &writer->text;
    struct buffer scratch = {0};
    const struct totals totals = report_totals(report);

    page_begin(writer, &page);
    buffer_format(out, "{\"selection\":%s,", is_selection(writer->options) ? "true" : "false");
    add_member(out, "verdict", verdict_name(verdict_of(&totals, writer->options)));
    add_member(out, "states", phrase_states(&scratch, &totals));
    add_causes(writer, &scratch, "failures", causes_of_failures(report));
    add_causes(writer, &scratch, "skips", causes_of_skips(report));
    buffer_add_text(out, "\n\"runs\":[");
    for (size_t r = 0; r < report->runs.count; r++) {
        writer_drain(writer);
        add_run(writer, &scratch, report->runs.items[r]);
    }
    close_with(out, "]}");
    page_end(writer, &page);
    buffer_free(&scratch);
}

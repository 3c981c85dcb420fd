#include "intake.h"

static void remember(void *user, enum tg_severity severity, const char *source, size_t line, const char *message)
{
    (void)severity;
    ck_assert_str_eq(source, "report");
    struct intake *intake = user;
    intake->line = line;
    snprintf(intake->message, sizeof intake->message, "%s", message);
}

struct intake intake_read(const struct source_reader *reader, const char *text, size_t step)
{
    struct intake intake = {.draft = draft_new()};
    intake.draft.report->runs.count = 0;
    tg_options_on_diagnostic(intake.draft.options, remember, &intake);
    struct reading reading = {.options = intake.draft.options, .source = "report", .report = intake.draft.report};
    ck_assert(reader->recognises(span_head(span_of(text), SOURCE_HEAD)));
    void *state = reader->open(&reading);
    for (struct span rest = span_of(text); rest.length && !intake.error; rest = span_from(rest, step))
        intake.error = reader->feed(state, span_head(rest, step));
    if (!intake.error)
        intake.error = reader->finish(state);
    reader->close(state);
    tg_options_on_diagnostic(intake.draft.options, NULL, NULL);
    return intake;
}

#include "exec/text.h"

#include "exec/conclusion.h"

enum { MOST_UNRECORDED_BYTES = 8 << 20 };

static bool is_in_recorded_run(const struct recording *recording, size_t line)
{
    for (const struct notes_file *file = recording->files; file; file = file->next) {
        const struct recorded_run *recorded = &file->recorded;
        if (recorded->attempt == recording->attempt && recorded->phase != RECORDED_ABANDONED &&
            recorded->first_line <= line && (recorded->gone_time <= 0 || line <= recorded->last_line))
            return true;
    }
    return false;
}

/* Nobody has a log in which to look up a line. */
static void pass_on(void *user, enum tg_severity severity, const char *source, size_t line, const char *message)
{
    struct text *text = user;
    const struct assembly *assembly = text->recording->assembly;
    if (severity == TG_SEVERITY_ERROR && !text->error)
        text->error = arena_text(assembly->arena, span_of(message));
    if (severity == TG_SEVERITY_ERROR || !is_in_recorded_run(text->recording, line))
        diagnose(assembly->options, severity, source, 0, "%s", message);
}

static enum tg_ending tell_reason(void *user, const char **reason)
{
    *reason = *(const char **)user;
    return *reason ? TG_ENDING_INTERRUPTED : TG_ENDING_UNKNOWN;
}

/* Only stored reports are handed over early. Having a receiver leaves the warnings about runs to us. */
static enum tg_error refuse(void *user, tg_report *report)
{
    (void)user;
    tg_report_free(report);
    return TG_ERROR_ARGUMENT;
}

void text_start(struct text *text, const struct recording *recording)
{
    *text = (struct text){
        .recording = recording, .options = *recording->assembly->options, .unrecorded.limit = MOST_UNRECORDED_BYTES};
    tg_options_on_diagnostic(&text->options, pass_on, text);
    tg_options_on_ending(&text->options, tell_reason, (void *)&text->reason);
    text->parser = tg_parser_new(recording->assembly->source, &text->options);
    if (text->parser)
        parser_attach(text->parser, &text->usage, refuse, NULL);
}

bool text_feed(struct text *text, struct span bytes, size_t lines)
{
    if (text->parser)
        tg_parser_feed(text->parser, bytes.start, bytes.length);
    if (!recording_is_in_run(text->recording)) {
        clip_add(&text->unrecorded, bytes);
        return true;
    }
    while (lines--)
        clip_add_line(&text->unrecorded, NO_SPAN);
    return false;
}

tg_report *text_so_far(const struct text *text)
{
    const char *reason = NOT_ENDED;
    tg_options options = text->options;
    options.explain = false;
    tg_options_on_diagnostic(&options, NULL, NULL);
    tg_options_on_ending(&options, tell_reason, (void *)&reason);
    tg_parser *parser = tg_parser_new(text->recording->assembly->source, &options);
    tg_report *report = NULL;
    if (parser && tg_parser_feed(parser, text->unrecorded.kept.bytes, text->unrecorded.kept.length) == TG_OK)
        tg_parser_finish(parser, &report);
    tg_parser_free(parser);
    return report;
}

tg_report *text_finish(struct text *text, const char *reason)
{
    tg_report *report = NULL;
    text->reason = reason;
    if ((!text->parser || tg_parser_finish(text->parser, &report) != TG_OK) && !text->error)
        pass_on(text, TG_SEVERITY_ERROR, text->recording->assembly->source, 0, "out of memory");
    tg_parser_free(text->parser);
    clip_free(&text->unrecorded);
    return report;
}

#include "write/compare/compare.h"

#include "base/memory.h"
#include "write/compare/diff_rows.h"
#include "write/compare/diff_text.h"
#include "write/compare/grid.h"
#include "write/compare/history_rows.h"
#include "write/compare/history_text.h"

static const struct {
    void (*diff)(struct writer *writer, const struct diff *diff);
    void (*history)(struct writer *writer, const struct ranking *ranking);
} writers[] = {
    [TG_FORMAT_CSV] = {diff_write_csv, history_write_csv},
    [TG_FORMAT_JSONL] = {diff_write_jsonl, history_write_jsonl},
    [TG_FORMAT_SUMMARY] = {diff_write_summary, history_write_summary},
    [TG_FORMAT_IDS] = {diff_write_ids, history_write_ids},
    [TG_FORMAT_MARKDOWN] = {diff_write_markdown, history_write_markdown},
    [TG_FORMAT_HTML] = {NULL, grid_write},
};

bool compare_supports(enum tg_format format, enum tg_use use)
{
    if ((size_t)format >= COUNT_OF(writers))
        return false;
    return (use == TG_USE_DIFF && writers[format].diff) || (use == TG_USE_HISTORY && writers[format].history);
}

enum tg_error tg_diff_write(const tg_report *before, const tg_report *after, enum tg_format format, FILE *stream,
                            const tg_options *options, bool *regression)
{
    if (!compare_supports(format, TG_USE_DIFF))
        return TG_ERROR_ARGUMENT;
    struct diff diff;
    enum tg_error error = diff_make(&diff, before, after, options_or_defaults(options));
    if (regression)
        *regression = diff.verdict == TG_VERDICT_FAILED;
    if (!error) {
        struct writer writer = writer_open(stream, options);
        writers[format].diff(&writer, &diff);
        error = writer_close(&writer);
    }
    diff_free(&diff);
    return error;
}

enum tg_error tg_history_write(tg_history *history, enum tg_format format, FILE *stream, const tg_options *options)
{
    if (!compare_supports(format, TG_USE_HISTORY))
        return TG_ERROR_ARGUMENT;
    const size_t failures = memory_failures();
    history_settle(history);
    if (memory_failures() != failures)
        return TG_ERROR_MEMORY;
    struct ranking ranking;
    enum tg_error error = ranking_make(&ranking, history, options_or_defaults(options));
    if (!error) {
        struct writer writer = writer_open(stream, options);
        writers[format].history(&writer, &ranking);
        error = writer_close(&writer);
    }
    ranking_free(&ranking);
    return error;
}

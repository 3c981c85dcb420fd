#include "log/log.h"

#include "base/memory.h"
#include "log/escapes.h"
#include "log/json_file.h"
#include "log/learner.h"
#include "log/powershell.h"
#include "log/rejoin.h"
#include "log/router.h"
#include "log/splitter.h"
#include "log/terminal.h"
#include "log/unflatten.h"

#include <stdlib.h>
#include <time.h>

struct log {
    const char *source;
    const tg_options *options;
    struct envelope_index *envelopes;
    struct piece_context context;
    struct unflatten unflatten;
    struct splitter splitter;
    struct json_file json_file;
    struct powershell powershell;
    struct rejoin rejoin;
    struct escapes escapes;
    struct terminal terminal;
    struct learner learner;
    struct router router;
};

static void connect_stages(struct log *log)
{
    log->splitter = splitter_new((struct piece_sink){json_file_read, &log->json_file},
                                 log->options && log->options->live ? ENDS_LF : ENDS_UNKNOWN);
    log->json_file.splitter = splitter_new((struct piece_sink){powershell_read, &log->powershell}, ENDS_LF);
    log->powershell.next = (struct piece_sink){rejoin_read, &log->rejoin};
    log->rejoin.next = (struct piece_sink){escapes_read, &log->escapes};
    log->escapes.next = (struct piece_sink){terminal_read, &log->terminal};
    log->terminal.next = (struct piece_sink){learner_read, &log->learner};
    log->learner.router = &log->router;
    log->router.streams.sink = log->context.sink;

    log->json_file.context = log->powershell.context = log->rejoin.context = log->terminal.context = &log->context;
    log->router.context = &log->context;
    log->rejoin.envelopes = log->router.envelopes = log->envelopes;
}

struct log *log_new(const char *source, const tg_options *options, const struct line_sink *sink)
{
    struct log *log = memory_new(1, sizeof *log);
    if (!log)
        return NULL;
    log->source = source;
    log->options = options;
    log->envelopes = envelope_index_new(envelopes, envelope_count);
    if (!log->envelopes) {
        free(log);
        return NULL;
    }
    log->context = (struct piece_context){sink, ACTIVITY_IDLE};
    connect_stages(log);
    if (options && options->strip_prefix)
        log->router.own_prefix = pattern_new(options->strip_prefix, PATTERN_USER_PREFIX, NULL);
    return log;
}

void log_feed(struct log *log, struct span text)
{
    struct timespec now;
    if (log->options && log->options->live && clock_gettime(CLOCK_MONOTONIC, &now) == 0)
        log->splitter.clock.time = (double)now.tv_sec + (double)now.tv_nsec / 1e9;
    splitter_feed(&log->splitter, unflatten(&log->unflatten, text, false));
}

void log_feed_line(struct log *log, const struct line *line)
{
    learner_read(&log->learner, &(struct piece){line->text, line->number, line->clock, .unfinished = line->unfinished});
}

void log_finish(struct log *log, const struct stream_end *end)
{
    splitter_feed(&log->splitter, unflatten(&log->unflatten, NO_SPAN, true));
    splitter_finish(&log->splitter);
    powershell_finish(&log->powershell);
    rejoin_finish(&log->rejoin);
    terminal_finish(&log->terminal);
    learner_finish(&log->learner);
    stream_end(&log->router.streams, &log->router.streams.root, end);

    if (log->options && log->splitter.first_cut)
        diagnose(log->options, TG_SEVERITY_WARNING, log->source, log->splitter.first_cut,
                 "line longer than 1 MiB: only its head and tail were read");
}

void log_free(struct log *log)
{
    if (!log)
        return;
    router_free(&log->router);
    learner_free(&log->learner);
    terminal_free(&log->terminal);
    escapes_free(&log->escapes);
    rejoin_free(&log->rejoin);
    powershell_free(&log->powershell);
    json_file_free(&log->json_file);
    splitter_free(&log->splitter);
    unflatten_free(&log->unflatten);
    envelope_index_free(log->envelopes);
    free(log);
}

#include "exec/exec.h"

#include "analysis/verdict.h"
#include "exec/ci_properties.h"
#include "exec/recorder.h"
#include "exec/results.h"
#include "os/timer.h"

#include <errno.h>

enum { BLOCK_SIZE = 65536 };

/* A runner waits for an answer twice, so its notes are looked at often. */
enum { NOTES_MILLISECONDS = 10 };

/* Enough to empty a pipe or a terminal, while another process may be filling it for ever. */
enum { MOST_DRAINING_READS = 64 };

/* Interim reports take a tenth of the time at most, but come within these bounds. */
enum { TIME_PER_WRITING = 10 };
static const double shortest_interval = 1;
static const double longest_interval = 3;

/* Past this many tests, one that names them all would take too long. It is written only when the tests stand still. */
enum { MOST_INTERIM_TESTS = 50000 };

/* Times are those of monotonic_time. */
struct exec {
    const struct exec_request *request;
    const struct exec_listener *listener;
    struct recording recording;
    struct results results;

    struct child child;
    struct output_tail output;
    struct text text;
    double next_notes;

    bool has_changed;  /* since the last interim report */
    bool lacks_passes; /* that report does */
    double next_interim;
    double next_long_interim;
};

static void write_interim(struct exec *exec, const struct text *text)
{
    const double start = monotonic_time();
    if (!exec->listener->write_interim || start < exec->next_interim ||
        !(exec->has_changed || (exec->lacks_passes && start >= exec->next_long_interim)))
        return;
    const bool is_long = results_test_count(&exec->results) > MOST_INTERIM_TESTS;
    tg_options *options = exec->request->options;
    const bool fills_unnamed = options->fill_unnamed;
    exec->lacks_passes = is_long && exec->has_changed;
    exec->has_changed = false;
    options->fill_unnamed &= !exec->lacks_passes;
    exec->listener->write_interim(exec->listener->user,
                                  results_interim_report(&exec->results, text, exec->lacks_passes));
    options->fill_unnamed = fills_unnamed;

    const double end = monotonic_time();
    const double interval = (end - start) * TIME_PER_WRITING;
    exec->next_interim = end + (interval < shortest_interval  ? shortest_interval
                                : interval > longest_interval ? longest_interval
                                                              : interval);
    if (is_long && !exec->lacks_passes)
        exec->next_long_interim = end + interval;
}

/* As child_read. */
static ptrdiff_t read_output(struct exec *exec, int milliseconds)
{
    static char bytes[BLOCK_SIZE];
    const ptrdiff_t length = child_read(&exec->child, bytes, sizeof bytes, milliseconds);
    if (length <= 0)
        return length;
    const struct span block = {bytes, (size_t)length};
    exec->listener->show(exec->listener->user, exec, block.start, block.length);
    exec->has_changed |= text_feed(&exec->text, block, output_tail_add(&exec->output, block));
    return length;
}

static void follow_notes(struct exec *exec)
{
    if (monotonic_time() < exec->next_notes)
        return;
    exec->next_notes = monotonic_time() + NOTES_MILLISECONDS / 1000.0;
    exec->has_changed |= recording_read(&exec->recording);
    if (recording_has_question(&exec->recording)) {
        int reads = 0;
        while (reads < MOST_DRAINING_READS && read_output(exec, 0) > 0)
            reads++;
        recording_answer(&exec->recording, child_seconds_left(&exec->child));
    }
}

bool exec_watch(struct exec *exec)
{
    if (exec->child.stage == CHILD_GIVING_STACKS && recording_read_stacks(&exec->recording))
        child_has_given_stacks(&exec->child);
    return child_watch(&exec->child);
}

static void run_attempt(struct exec *exec)
{
    exec->has_changed = true;
    exec->next_interim = 0;
    write_interim(exec, NULL);
    output_tail_free(&exec->output);
    text_start(&exec->text, &exec->recording);
    child_start(&exec->child, exec->request, exec->recording.folder);
    while (read_output(exec, exec->recording.folder ? NOTES_MILLISECONDS : TICK_MILLISECONDS) >= 0) {
        follow_notes(exec);
        exec_watch(exec);
        write_interim(exec, &exec->text);
    }
    exec->listener->end_output(exec->listener->user, exec);
    child_finish(&exec->child);
    results_add_attempt(&exec->results, &exec->child, &exec->text);
}

static void run_attempts(struct exec *exec)
{
    const struct exec_request *request = exec->request;
    run_attempt(exec);
    for (size_t rerun = 1; rerun <= request->reruns && results_need_rerun(&exec->results, &exec->child); rerun++) {
        diagnose(request->options, TG_SEVERITY_WARNING, NULL, 0,
                 "running the tests again that failed or were not reached (rerun %zu of %zu)", rerun, request->reruns);
        recorder_mark_rerun(exec->recording.folder, results_have_death(&exec->results));
        run_attempt(exec);
    }
}

static void write_final(const struct exec *exec)
{
    const struct results *results = &exec->results;
    const tg_options *options = exec->request->options;
    tg_report *report = results_report(results);
    struct exec_outcome outcome = {results->status, results->has_error};
    if (report)
        report_warn(report, options);
    if (!outcome.status && results->first_bad_status &&
        (!report || verdict_of_report(options, report).value == TG_VERDICT_FAILED))
        outcome.status = results->first_bad_status;
    exec->listener->write_final(exec->listener->user, report, outcome);
}

void exec_run(const struct exec_request *request, const struct exec_listener *listener)
{
    ci_properties_add(request->options);
    char *folder = request->records ? recorder_install() : NULL;
    if (request->records && !folder)
        diagnose(request->options, TG_SEVERITY_WARNING, NULL, 0,
                 "the recorder cannot write to the temporary folder (%s), so the runs are read from their text",
                 strerror(errno));
    struct tg_report store = {0};
    struct reading reading = {.options = request->options, .source = "-", .report = &store};
    struct assembly assembly = assembly_new(&reading);
    struct exec exec = {.request = request, .listener = listener};
    exec.recording = (struct recording){.folder = folder, .assembly = &assembly, .output = &exec.output};
    exec.results = (struct results){.request = request, .recording = &exec.recording};

    run_attempts(&exec);
    recorder_remove(folder);
    write_final(&exec);

    results_free(&exec.results);
    recording_free(&exec.recording);
    output_tail_free(&exec.output);
    assembly_free(&assembly);
    arena_free(&store.arena);
}

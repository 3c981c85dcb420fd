#include "assemble/death.h"

#include "assemble/family.h"
#include "runners/crash.h"

#define DIED_IN_TEST "the run died while this test was running"

/* Dots do not name the test that was running, but the dump of a crash does. */
static struct execution *add_from_dump(struct open_run *run)
{
    struct frame frame;
    if (!run->parser->harness ||
        !crash_find_test(&run->assembly->patterns, span_of(run->last_words), run->parser->harness, &frame) ||
        !frame.function.length)
        return NULL;
    struct span file = open_run_relative(run, frame.file);
    const char *const dots_file = run->dots.file_count ? run->dots.files[run->dots.file_count - 1].file : NULL;
    if (dots_file && span_ends(frame.file, dots_file))
        file = span_of(dots_file);
    struct buffer id = {0};
    run->parser->id_of(&id, file, frame.function);
    struct execution *execution = open_run_add_id(run, buffer_span(&id), run->progress.last_line);
    buffer_free(&id);
    open_run_decide(run, run->progress.last_line, RULE("death.test-from-dump"));
    return execution;
}

/* `text` is all that followed the test's name. */
static void blame(struct open_run *run, struct execution *execution, struct span text, struct span cause)
{
    struct assembly *assembly = run->assembly;
    struct tg_test *test = execution->test;
    const struct span own_cause = crash_cause(text);
    const size_t start = crash_dump_start(text, own_cause);
    const struct span dump = span_from(text, start);
    /* It may have died in its teardown. */
    const bool had_failed = test->status == TG_FAILED && execution->bad_confidence >= CONFIDENCE_ALONE &&
                            !execution->has_subtests && !run->progress.ends_unsure;
    test->status = had_failed ? TG_FAILED : TG_ERRORED;
    struct test_extra *extra = test_edit(assembly->arena, test);
    extra->exception = assembly_keep_line(assembly, crash_exception(own_cause));
    extra->details = assembly_keep(assembly, dump);
    extra->output = assembly_keep(assembly, span_head(text, start));
    extra->message = assembly_sentence(assembly, DIED_IN_TEST "%s%.*s",
                                       cause.length ? ": " : " (it crashed, hung or was killed, or the log is cut)",
                                       REASON_ARGUMENTS(cause));
    struct frame frame;
    if (run->parser->harness && crash_find_test(&assembly->patterns, dump, run->parser->harness, &frame) &&
        frame.function.length) {
        test->file = test->file ? test->file : arena_text(assembly->arena, frame.file);
        extra->file_line = frame.line;
    }
    open_run_decide(run, test->line, RULE("death.test-was-running"));
}

/* Returns one of the tests that it made errors, or NULL. */
static const struct tg_test *blame_running_tests(struct open_run *run, struct span cause)
{
    const struct tg_test *blamed = NULL;
    struct buffer text = {0};
    buffer_add_text(&text, run->last_words);
    if (run->interrupt)
        buffer_format(&text, "\n%s", run->interrupt);
    const bool is_verbose = run->progress.style == STYLE_VERBOSE;
    const bool last_is_from_dump = !is_verbose && !run->report_line && add_from_dump(run);
    for (size_t i = 0; i < run->execution_count; i++) {
        struct execution *execution = &run->executions[i];
        if (is_verbose ? execution->kind == EXECUTION_DROPPED || !run->family->was_running(run, execution)
                       : !last_is_from_dump || i + 1 < run->execution_count)
            continue;
        /* Workers share one console, so the first test stands for all that were running. */
        blame(run, execution, blamed ? span_of(run->interrupt) : buffer_span(&text), cause);
        blamed = blamed ? blamed : execution->test;
    }
    buffer_free(&text);
    return blamed;
}

/* The words of whoever killed it, and the runner's own or else the process's last. */
static struct span cause_of(const struct open_run *run)
{
    const struct span last = run->interrupt     ? span_of(run->interrupt)
                             : run->report_line ? NO_SPAN
                                                : crash_cause(span_of(run->last_words));
    /* Dots up to 100%, or a report, and no closing line are all that a very quiet run prints. */
    const bool seems_whole = !(run->traits & TRAIT_HEADER) &&
                             (run->progress.percent == 100 || (run->report_line && run->progress.style == STYLE_DOTS));
    struct span killed = span_of(run->killed);
    span_chop(&killed, ".");
    if (!run->killed || (seems_whole && !last.length))
        return last;
    if (!last.length || span_is(last, run->killed))
        return killed;
    return span_of(assembly_sentence(run->assembly, "%.*s; %.*s", REASON_ARGUMENTS(killed), REASON_ARGUMENTS(last)));
}

static void add_dots(struct buffer *note, const struct dots *dots)
{
    static const enum tg_status order[] = {TG_FAILED, TG_ERRORED, TG_PASSED, TG_SKIPPED, TG_XFAILED, TG_XPASSED};
    const char *lead = dots->are_mixed ? "; before that its dots showed at least " : "; before that its dots showed ";
    for (size_t i = 0; i < STATUS_COUNT; i++) {
        const size_t count = dots->statuses[order[i]];
        if (count) {
            buffer_format(note, "%s%zu %s%s", lead, count, status_name(order[i]),
                          order[i] == TG_ERRORED && count > 1 ? "s" : "");
            lead = ", ";
        }
    }
}

void death_conclude(struct open_run *run, struct tg_run *result)
{
    const struct span cause = cause_of(run);
    const struct tg_test *blamed = blame_running_tests(run, cause);
    const bool dots_stop_short =
        run->progress.style == STYLE_DOTS && !run->report_line && (run->progress.percent < 100 || run->dots.are_cut);
    result->declared_failure |= run->dots.show_failure;
    if (!blamed && !cause.length && !(run->traits & TRAIT_HEADER) && !dots_stop_short) {
        result->doubt = result->note =
            run->closing ? "one of the closing lines is missing" : "the log has no closing counts for this run";
        return;
    }
    struct buffer *note = &run->assembly->scratch;
    buffer_set(note, span_of(blamed ? "the run died during " : "the run did not finish"));
    if (blamed)
        buffer_format(note, "%.*s", REASON_ARGUMENTS(span_of(blamed->id)));
    if (cause.length)
        buffer_format(note, " (%.*s)", REASON_ARGUMENTS(cause));
    if (run->progress.style != STYLE_VERBOSE && !run->closing)
        add_dots(note, &run->dots);
    result->state = TG_INCOMPLETE;
    result->note = arena_text(run->assembly->arena, buffer_span(note));
}

void death_add_ending(struct assembly *assembly, struct tg_run *run)
{
    const char *const reason = assembly->end.reason.start;
    if ((run->state != TG_INCOMPLETE && !run->failure) || !run->note || strstr(run->note, reason))
        return;
    run->note = assembly_sentence(assembly, "%s; %s", run->note, reason);
    if (run->failure && !run->failure->extra->exception)
        test_edit(assembly->arena, run->failure)->message = run->note;
    for (size_t i = 0; i < run->test_count; i++) {
        const char *const message = run->tests[i]->extra->message;
        if (span_starts(span_of(message), DIED_IN_TEST))
            test_edit(assembly->arena, run->tests[i])->message = assembly_sentence(assembly, "%s; %s", message, reason);
    }
}

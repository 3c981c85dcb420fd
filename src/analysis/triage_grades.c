/* From the grades of logs to "N of M resolved". */
#include "analysis/triage.h"

#include "base/memory.h"

#include <stdlib.h>

/* The logs whose paths hold one instance's id. */
struct instance_logs {
    size_t count;
    size_t with_runs;
    size_t met;
};

static const char *why_missing(struct tg_triage *triage, const struct log_row *log)
{
    struct buffer *why = &triage->scratch;
    why->length = 0;
    if (!log->totals.runs)
        return "the log has no test run";
    if (log->totals.states[TG_INCOMPLETE] && log->verdict != TG_VERDICT_UNREADABLE)
        buffer_format(why, "the run died: %s", log->note ? log->note : "it did not finish");
    else if (!triage->has_fatal_note && log->totals.unnamed_statuses[TG_PASSED])
        buffer_format(why, "the log does not name %zu of its passes; a verbose run names them",
                      log->totals.unnamed_statuses[TG_PASSED]);
    return why->length ? arena_text(&triage->arena, buffer_span(why)) : log->note;
}

void triage_grade_log(struct tg_triage *triage)
{
    struct log_row *log = triage->last_log;
    log->grade = grader_finish(&triage->grader, &triage->arena);
    if (log->grade.missing_count)
        log->note = why_missing(triage, log);
}

static void add_instance_without_log(struct tg_triage *triage, const struct instance *instance)
{
    struct log_row *log = triage_add_row(triage, NULL);
    if (!log)
        return;
    grader_start(&triage->grader, instance);
    log->grade = grader_finish(&triage->grader, &triage->arena);
    log->note = "no log has this instance_id in its path";
}

/* An evaluation keeps a patch and a script beside each log, under the same id. Files without a run are therefore not
 * graded if another file of their instance has one. */
static void count_instances(struct tg_triage *triage, const struct expected_list *list)
{
    struct instance_logs *found = memory_new(list->count, sizeof *found);
    if (!found)
        return;
    for (const struct log_row *log = triage->logs; log; log = log->next) {
        if (!log->grade.instance)
            continue;
        struct instance_logs *logs = &found[log->grade.instance - list->instances];
        logs->count++;
        logs->met += log->grade.met;
        if (log->totals.runs && ++logs->with_runs == 2)
            diagnose(triage->options, TG_SEVERITY_WARNING, log->source, 0,
                     "this is a second log of %s, which is resolved only if all its logs meet the list",
                     log->grade.instance->id);
    }
    for (struct log_row *log = triage->logs; log; log = log->next) {
        if (log->grade.instance && !log->totals.runs && found[log->grade.instance - list->instances].with_runs) {
            log->grade = (struct grade){0};
            log->note = NULL;
        }
    }
    for (size_t i = 0; i < list->count; i++) {
        triage->resolved += found[i].met && found[i].met == found[i].with_runs;
        if (!found[i].count)
            add_instance_without_log(triage, &list->instances[i]);
    }
    triage->graded = list->count;
    free(found);
}

/* A report of tests does not show the grades, so the first that is not met gets a warning. */
static void warn_of_unmet(struct tg_triage *triage, const struct log_row *log)
{
    const struct grade *grade = &log->grade;
    struct buffer *message = &triage->scratch;
    message->length = 0;
    buffer_format(message, "%zu of %zu resolved", triage->resolved, triage->graded);
    if (grade->not_passed_count)
        buffer_format(message, "; %s did not pass%s", grade->not_passed->name,
                      grade->not_passed->is_unverified ? " in a verified run" : "");
    if (grade->missing_count)
        buffer_format(message, "; %s is missing", grade->missing->name);
    if (log->note)
        buffer_format(message, " (%s)", log->note);
    diagnose(triage->options, TG_SEVERITY_WARNING, log->source ? log->source : grade->instance->id, 0,
             "%s; --by log lists them all", buffer_text(message));
}

void triage_grade_instances(struct tg_triage *triage)
{
    const struct expected_list *list = triage->options->expected;
    if (list->count && list->instances[0].id) {
        count_instances(triage, list);
    } else {
        triage->graded = triage->log_count;
        for (const struct log_row *log = triage->logs; log; log = log->next)
            triage->resolved += log->grade.met;
    }
    const struct log_row *unmet = triage->logs;
    while (unmet && (!unmet->grade.instance || unmet->grade.met))
        unmet = unmet->next;
    if (unmet && triage->options->by != ROW_LOG)
        warn_of_unmet(triage, unmet);
}

#include "cli/check.h"

#include "cli/console.h"

static void note(struct check *check, enum tg_error error)
{
    check->error = error;
    if (error == TG_ERROR_MEMORY)
        console_error(NULL, "out of memory");
}

static bool has_triage(struct check *check)
{
    if (!check->triage && check->error == TG_OK) {
        check->triage = tg_triage_new(check->arguments->options);
        note(check, check->triage ? TG_OK : TG_ERROR_MEMORY);
    }
    return check->error == TG_OK;
}

void check_report(struct check *check, const tg_report *report)
{
    if (has_triage(check))
        note(check, tg_triage_add(check->triage, report));
    check->runs += tg_report_run_count(report);
    for (size_t i = 0; i < tg_report_run_count(report); i++) {
        check->has_unverified_run |= tg_run_state(tg_report_run(report, i)) != TG_VERIFIED;
        check->has_unnamed |= tg_run_unnamed(tg_report_run(report, i)) > 0;
    }
}

void check_end_input(struct check *check)
{
    if (has_triage(check))
        note(check, tg_triage_finish(check->triage, &check->verdict));
}

static bool lacks_runs(const struct check *check, const char *subject, bool has_error)
{
    if (check->runs || check->arguments->allow_empty || has_error)
        return false;
    console_error(subject, "no test run found (--allow-empty accepts that)");
    return true;
}

static enum exit_status status_of(enum tg_verdict verdict)
{
    return verdict == TG_VERDICT_PASSED    ? EXIT_FINE
           : verdict == TG_VERDICT_UNKNOWN ? EXIT_NOT_VERIFIED
                                           : EXIT_TESTS_FAILED;
}

static enum exit_status checked_status(const struct check *check, const char *subject, bool has_error)
{
    if (!check->arguments->check || (check->verdict == TG_VERDICT_EMPTY && check->arguments->allow_empty))
        return EXIT_FINE;
    if (check->verdict == TG_VERDICT_EMPTY && !has_error)
        console_error(subject, "no test ran (--allow-empty accepts that)");
    return status_of(check->verdict);
}

enum exit_status check_finish(struct check *check, const char *subject, bool has_error)
{
    check_end_input(check);
    tg_triage_free(check->triage);
    if (check->error != TG_OK)
        return EXIT_TROUBLE;
    if (lacks_runs(check, subject, has_error))
        return EXIT_NO_RUN;
    const enum exit_status status = checked_status(check, subject, has_error);
    return status == EXIT_FINE && check->arguments->strict && check->has_unverified_run ? EXIT_NOT_VERIFIED : status;
}

enum exit_status check_finish_diff(struct check *before, struct check *after, enum tg_verdict verdict, bool has_error)
{
    const struct arguments *arguments = after->arguments;
    /* Unnamed tests get one warning for the whole command. */
    if (before->has_unnamed && !after->has_unnamed)
        check_end_input(before);
    tg_triage_free(before->triage);
    const bool lacks_old_runs = lacks_runs(before, arguments->inputs[0], has_error);
    after->has_unverified_run |= before->has_unverified_run;
    const enum exit_status status = check_finish(after, arguments->inputs[1], has_error);
    if (before->error != TG_OK || status == EXIT_TROUBLE)
        return EXIT_TROUBLE;
    if (lacks_old_runs || status == EXIT_NO_RUN)
        return EXIT_NO_RUN;
    if (status == EXIT_TESTS_FAILED || verdict == TG_VERDICT_PASSED || verdict == TG_VERDICT_EMPTY)
        return status;
    return status_of(verdict);
}

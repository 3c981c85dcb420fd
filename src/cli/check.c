#include "cli/check.h"

#include "cli/console.h"

void check_report(struct check *check, const tg_report *report)
{
    check->runs += tg_report_run_count(report);
    for (size_t i = 0; i < tg_report_run_count(report); i++) {
        check->has_failed_run |= tg_run_failed(tg_report_run(report, i));
        check->has_unverified_run |= tg_run_state(tg_report_run(report, i)) != TG_VERIFIED;
    }
}

static bool lacks_runs(const struct check *check, const char *subject, bool has_error)
{
    if (check->runs || check->arguments->allow_empty || has_error)
        return false;
    console_error(subject, "no test run found (--allow-empty accepts that)");
    return true;
}

enum exit_status check_finish(struct check *check, const char *subject, bool has_error)
{
    if (lacks_runs(check, subject, has_error))
        return EXIT_NO_RUN;
    if (check->arguments->check && check->has_failed_run)
        return EXIT_TESTS_FAILED;
    return check->arguments->strict && check->has_unverified_run ? EXIT_NOT_VERIFIED : EXIT_FINE;
}

enum exit_status check_finish_diff(struct check *before, struct check *after, bool regression, bool has_error)
{
    const struct arguments *arguments = after->arguments;
    const bool lacks_old_runs = lacks_runs(before, arguments->inputs[0], has_error);
    after->has_unverified_run |= before->has_unverified_run;
    const enum exit_status status = check_finish(after, arguments->inputs[1], has_error);
    if (lacks_old_runs || status == EXIT_NO_RUN)
        return EXIT_NO_RUN;
    return regression ? EXIT_TESTS_FAILED : status;
}

/* Prints the failing tests of a log read from standard input.
 * cc example.c $(pkg-config --cflags --libs testglean) */
#include <testglean.h>

static void print_failures(const tg_run *run)
{
    for (size_t i = 0; i < tg_run_test_count(run); i++) {
        const tg_test *test = tg_run_test(run, i);
        const enum tg_status status = tg_test_status(test);
        if (status == TG_FAILED || status == TG_ERRORED)
            puts(tg_test_text(test, TG_TEXT_ID));
    }
    if (tg_run_state(run) != TG_VERIFIED)
        puts("(this run is not verified)");
}

int main(void)
{
    tg_parser *parser = tg_parser_new("-", NULL);
    if (!parser)
        return 2;
    char block[4096];
    for (size_t size; (size = fread(block, 1, sizeof block, stdin));)
        if (tg_parser_feed(parser, block, size) != TG_OK)
            break;

    tg_report *report = NULL;
    const enum tg_error error = tg_parser_finish(parser, &report);
    tg_parser_free(parser);
    for (size_t i = 0; report && i < tg_report_run_count(report); i++)
        print_failures(tg_report_run(report, i));
    tg_report_free(report);
    return error == TG_OK && !ferror(stdin) ? 0 : 2;
}

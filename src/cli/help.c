#include "cli/help.h"

#include <stddef.h>

const char *const help_sections[] = {
    "Usage: testglean [OPTION]... [LOG]...\n"
    "       testglean [OPTION]... --exec COMMAND...\n"
    "       testglean diff [OPTION]... OLD NEW\n"
    "       testglean history [OPTION]... LOG...\n"
    "Find the Python test runs in console logs, check each against the runner's own\n"
    "closing counts, and write reports. A LOG may also be an archive, a folder, or\n"
    "a JSON Lines or JUnit report. No LOG, or -, is standard input.\n",

    "\nRunning the tests:\n"
    "      --exec COMMAND...       run the rest of the line, record its tests,\n"
    "                              and exit with its status\n"
    "      --timeout DURATION      stop that command after 90s, 20m or 1h, and\n"
    "                              report the test that hung\n"
    "      --rerun N               run failed and unreached tests again, N times\n"
    "                              at most; a pass makes a test flaky\n"
    "      --no-record             read only what the command prints\n"
    "      --no-tee                do not show what it prints\n",

    "\nOutput:\n"
    "  -f, --format FORMAT         junit (default), csv, jsonl, summary, brief, ids,\n"
    "                              deselect, markdown, html, ctrf, github or explain\n"
    "  -o, --output [FORMAT:]FILE  may be repeated; the format is the prefix, else\n"
    "                              -f, else the extension; - is standard output\n"
    "  -s, --summary               also print the summary, on standard error\n"
    "      --tee                   copy the input to standard output (needs -o)\n"
    "      --explain               show what each line of the log was taken for\n"
    "      --by ROW                one row for each test (default), run, log, cause\n"
    "                              or name, in csv, jsonl, summary and markdown\n"
    "      --columns LIST          the columns of csv, named as in JSON Lines\n"
    "      --max-bytes SIZE        shorten brief and markdown to this size\n"
    "      --capture WHOSE         keep the output of: failed (default), all, none\n"
    "  -0, --null                  end ids with NUL\n"
    "      --color WHEN            auto (default), always or never\n"
    "  -q, --quiet                 no warnings and no progress line\n",

    "\nSelection (which never changes the exit status):\n"
    "      --env NAME              runs in this tox environment, nox session or job\n"
    "      --status LIST           of passed, failed, error, skipped, xfailed,\n"
    "                              xpassed and flaky, separated by commas\n"
    "      --match REGEX           tests whose id matches\n"
    "      --slowest N             the N slowest tests\n",

    "\nJUnit:\n"
    "      --junit-family FAMILY   xunit2 (default), or xunit1 for file and line\n"
    "      --suite-name NAME       name the test suites; {env} is the run's env\n"
    "      --prefix TEXT           put TEXT and a dot before each classname\n"
    "  -p, --property KEY=VALUE    add a property to each suite\n"
    "      --split N               write numbered files of at most N testcases\n"
    "      --fill-unnamed          add placeholders for tests shown as dots (default)\n"
    "      --no-fill-unnamed       leave those placeholders out\n",

    "\nInput:\n"
    "  -j, --jobs N                logs read at once (default: every processor)\n"
    "      --encoding NAME         of logs with no byte order mark (default UTF-8)\n"
    "      --strip-prefix REGEX    remove a prefix of your own from each line\n"
    "      --env-pattern REGEX     a line that matches starts the env that its\n"
    "                              group (?<env>...) names\n"
    "      --max-input SIZE        refuse a larger input (default 4G)\n"
    "      --max-output SIZE       text kept for one test (default 64K)\n",

    "\nExit status:\n"
    "      --check                 1 if a test failed, a run failed or died, or no\n"
    "                              test ran; 4 if the log does not show that all\n"
    "                              went well\n"
    "      --expect FILE           tests that must pass, as ids or SWE-bench's\n"
    "                              records; --check then judges by these alone\n"
    "      --known FILE            ids of failures that --check and diff excuse\n"
    "      --strict                4 if a run is not verified\n"
    "      --allow-empty           accept input with no run (else 3) or no test\n"
    "  Bad usage, or a failed input or output, is 2. diff exits 1 on a regression.\n",

    "\n"
    "  -h, --help                  show this text\n"
    "      --version               show the version\n",

    "\nExamples:\n"
    "  testglean -o junit.xml --timeout 20m --exec pytest\n"
    "  testglean ci.log -o report.xml -s\n"
    "  testglean -f summary --by cause logs/\n"
    "  testglean -f ids -0 --status failed,error ci.log | xargs -0r pytest\n"
    "\n"
    "The manual is testglean(1).\n",

    NULL,
};

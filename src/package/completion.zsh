#compdef testglean

_arguments -s -S \
    '--exec[run the rest of the line and read its output]:*::command:_normal' \
    '--timeout=[stop the command after this long]:duration, such as 20m:' \
    '--rerun=[run the failed tests again, this often at most]:count:' \
    '--no-record[read only what the command prints]' \
    '--no-tee[do not show what the command prints]' \
    '(-f --format)'{-f+,--format=}'[output format]:format:(junit csv jsonl summary brief ids deselect markdown html ctrf github explain)' \
    '*'{-o+,--output=}'[write to a file]:file:_files' \
    '(-s --summary)'{-s,--summary}'[also print the summary on standard error]' \
    '--tee[copy the input to standard output]' \
    '--capture=[whose output is kept]:whose:(failed all none)' \
    '(-0 --null)'{-0,--null}'[end ids with NUL]' \
    '--color=[when to use colour]:when:(auto always never)' \
    '(-q --quiet)'{-q,--quiet}'[no warnings and no progress line]' \
    '--status=[select by status]:status:_values -s , status passed failed error skipped xfailed xpassed flaky' \
    '--match=[select by id]:regular expression:' \
    '--slowest=[select the slowest tests]:count:' \
    '--junit-family=[JUnit dialect]:family:(xunit2 xunit1)' \
    '--suite-name=[name the test suites]:name:' \
    '--prefix=[put before each classname]:text:' \
    '*'{-p+,--property=}'[add a property to each suite]:KEY=VALUE:' \
    '--split=[testcases in each JUnit file]:count:' \
    '--fill-unnamed[add placeholders for unnamed tests]' \
    '--no-fill-unnamed[add no placeholders for unnamed tests]' \
    '--strip-prefix=[remove a prefix from each line]:regular expression:' \
    '--encoding=[encoding of the logs]:encoding:' \
    '(-j --jobs)'{-j+,--jobs=}'[logs read at once]:count:' \
    '--max-input=[refuse a larger input]:size:' \
    '--max-output=[text kept for one test]:size:' \
    '--check[exit 1 if a test or run failed]' \
    '--strict[exit 4 if a run is not verified]' \
    '--allow-empty[accept input with no run or no test]' \
    '--explain[show what each line was taken for]' \
    '*--env=[select by env]:name:' \
    '--env-pattern=[a line that starts an env]:regular expression:' \
    '--expect=[tests that must pass]:file:_files' \
    '--known=[failures that --check excuses]:file:_files' \
    '--by=[what a row stands for]:row:(test run log cause name)' \
    '--columns=[the columns of csv]:JSON Lines keys:' \
    '--max-bytes=[shorten brief and markdown to this size]:size:' \
    '(- *)'{-h,--help}'[show help]' \
    '(- *)--version[show the version]' \
    '1: :{_alternative "commands:command:(diff history)" "files:log:_files"}' \
    '*:log:_files'

# fish completion for testglean

# What follows --exec is another command's line.
function __testglean_has_command
    contains -- --exec (commandline -opc)
end

function __testglean_complete_command
    set -l words (commandline -opc)
    set -e words[1..(contains -i -- --exec $words)]
    complete -C (string join -- ' ' (string escape -- $words) (commandline -ct))
end

function __testglean_option
    complete -c testglean -n 'not __testglean_has_command' $argv
end

complete -c testglean -n __testglean_has_command -f -a '(__testglean_complete_command)'
complete -c testglean -n __fish_is_first_arg -a diff -d 'What changed between two runs'
complete -c testglean -n __fish_is_first_arg -a history -d 'Each test over many runs'
__testglean_option -l exec -d 'Run the rest of the line and read its output'
__testglean_option -l timeout -x -d 'Stop the command after this long'
__testglean_option -l rerun -x -d 'Run the failed tests again, this often at most'
__testglean_option -l no-record -d 'Read only what the command prints'
__testglean_option -l no-tee -d 'Do not show what the command prints'
__testglean_option -s f -l format -x -a 'junit csv jsonl summary brief ids deselect markdown html ctrf github explain' -d 'Output format'
__testglean_option -s o -l output -r -d 'Write to a file'
__testglean_option -s s -l summary -d 'Also print the summary on standard error'
__testglean_option -l tee -d 'Copy the input to standard output'
__testglean_option -l capture -x -a 'failed all none' -d 'Whose output is kept'
__testglean_option -s 0 -l null -d 'End ids with NUL'
__testglean_option -l color -x -a 'auto always never' -d 'When to use colour'
__testglean_option -s q -l quiet -d 'No warnings and no progress line'
__testglean_option -l status -x -a 'passed failed error skipped xfailed xpassed flaky' -d 'Select by status'
__testglean_option -l match -x -d 'Select by id'
__testglean_option -l slowest -x -d 'Select the slowest tests'
__testglean_option -l junit-family -x -a 'xunit2 xunit1' -d 'JUnit dialect'
__testglean_option -l suite-name -x -d 'Name the test suites'
__testglean_option -l prefix -x -d 'Put before each classname'
__testglean_option -s p -l property -x -d 'Add a property to each suite'
__testglean_option -l split -x -d 'Testcases in each JUnit file'
__testglean_option -l fill-unnamed -d 'Add placeholders for unnamed tests'
__testglean_option -l no-fill-unnamed -d 'Add no placeholders for unnamed tests'
__testglean_option -l strip-prefix -x -d 'Remove a prefix from each line'
__testglean_option -l encoding -x -d 'Encoding of the logs'
__testglean_option -s j -l jobs -x -d 'Logs read at once'
__testglean_option -l max-input -x -d 'Refuse a larger input'
__testglean_option -l max-output -x -d 'Text kept for one test'
__testglean_option -l check -d 'Exit 1 if a test or run failed'
__testglean_option -l strict -d 'Exit 4 if a run is not verified'
__testglean_option -l allow-empty -d 'Accept input with no run or no test'
__testglean_option -l explain -d 'Show what each line was taken for'
__testglean_option -l env -x -d 'Select by env'
__testglean_option -l env-pattern -x -d 'A line that starts an env'
__testglean_option -l expect -r -d 'Tests that must pass'
__testglean_option -l known -r -d 'Failures that --check excuses'
__testglean_option -l by -x -a 'test run log cause name' -d 'What a row stands for'
__testglean_option -l columns -x -d 'The columns of csv'
__testglean_option -l max-bytes -x -d 'Shorten brief and markdown to this size'
__testglean_option -s h -l help -d 'Show help'
__testglean_option -l version -d 'Show the version'

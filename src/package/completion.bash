# shellcheck shell=bash
# bash completion for testglean

# What follows --exec is another command's line, whose first word is at $1.
_testglean_command() {
    if declare -F _command_offset >/dev/null; then
        _command_offset "$1"
    elif (($1 == COMP_CWORD)); then
        mapfile -t COMPREPLY < <(compgen -c -- "${COMP_WORDS[COMP_CWORD]}")
    else
        compopt -o default 2>/dev/null
    fi
}

_testglean() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} words='' done_part='' index
    COMPREPLY=()
    for ((index = 1; index < COMP_CWORD; index++)); do
        if [[ ${COMP_WORDS[index]} == --exec ]]; then
            _testglean_command $((index + 1))
            return
        fi
    done
    # bash splits --format=csv into three words.
    if [[ $current == = ]]; then
        current=''
    elif [[ $previous == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    case $previous in
    -f | --format) words='junit csv jsonl summary brief ids deselect markdown html ctrf github explain' ;;
    --by) words='test run log cause name' ;;
    --capture) words='failed all none' ;;
    --color) words='auto always never' ;;
    --junit-family) words='xunit2 xunit1' ;;
    --status)
        words='passed failed error skipped xfailed xpassed flaky'
        done_part=${current%"${current##*,}"}
        current=${current##*,}
        ;;
    -p | --property | --match | --slowest | --suite-name | --prefix | --split | --strip-prefix | --max-*) return ;;
    --timeout | --rerun | --columns | --encoding | -j | --jobs | --env | --env-pattern) return ;;
    -o | --output | --expect | --known) ;;
    *)
        if [[ $current == -* ]]; then
            words='--exec --timeout --format --output --summary --tee --explain --by --columns --max-bytes --capture
                --null --color --quiet --env --status --match --slowest --junit-family --suite-name --prefix --property
                --split --fill-unnamed --no-fill-unnamed
                --strip-prefix --env-pattern --max-input --max-output --check --expect --known
                --rerun --no-record --no-tee --encoding --jobs --strict --allow-empty --help --version'
        elif ((COMP_CWORD == 1)); then
            mapfile -t COMPREPLY < <(compgen -W 'diff history' -- "$current")
        fi
        ;;
    esac
    if [[ -n $words ]]; then
        mapfile -t COMPREPLY < <(compgen -P "$done_part" -W "$words" -- "$current")
    else
        compopt -o filenames 2>/dev/null
        mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$current")
    fi
}

complete -F _testglean testglean

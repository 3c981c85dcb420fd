# shellcheck shell=bash
# bash completion for testglean

_testglean() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} words='' done_part=''
    # bash splits --format=csv into three words.
    if [[ $current == = ]]; then
        current=''
    elif [[ $previous == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    COMPREPLY=()
    case $previous in
    -f | --format) words='junit csv jsonl summary ids markdown html ctrf github' ;;
    --capture) words='failed all none' ;;
    --color) words='auto always never' ;;
    --junit-family) words='xunit2 xunit1' ;;
    --status)
        words='passed failed error skipped xfailed xpassed flaky'
        done_part=${current%"${current##*,}"}
        current=${current##*,}
        ;;
    -p | --property | --match | --slowest | --suite-name | --prefix | --split | --strip-prefix | --max-*) return ;;
    -o | --output) ;;
    *)
        if [[ $current == -* ]]; then
            words='--exec --timeout --format --output --summary --tee --capture --null --color --quiet --status --match --slowest
                --junit-family --suite-name --prefix --property --split --fill-unnamed --strip-prefix --max-input
                --max-output --check --strict --allow-empty --explain --env --env-pattern --expect --known --by
                --columns --max-bytes --help --version'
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

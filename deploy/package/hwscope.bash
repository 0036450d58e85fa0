# shellcheck shell=bash
# Bash completion for hwscope. It asks the program itself, so it is never out of date.

_hwscope() {
    local program=$1 current=$2 previous=$3 command=${COMP_WORDS[1]} words='' prefix=''
    [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " != *' -- '* ]] || return
    if ((COMP_CWORD == 1)); then
        words=$("$program" --help | sed -n 's/^  \([a-z]*\) .*/\1/p')
    elif [[ $previous == -e || $previous == --counters || ($command == list && $current != -*) ]]; then
        prefix=${current%"${current##*,}"}
        words=$("$program" list | grep -oE '^(overview|[a-z]+\.[[:alnum:]_.:/-]+)')
    elif [[ $current == -* ]]; then
        words=$("$program" "$command" --help 2>/dev/null | sed -n 's/^ \{2,6\}\(-., \)\{0,1\}\(--[a-z-]*\).*/\2/p')
    fi
    mapfile -t COMPREPLY < <(compgen -P "$prefix" -W "$words" -- "${current#"$prefix"}")
}

complete -o default -F _hwscope hwscope

# shellcheck shell=bash
# Bash completion for all the commands. Options are asked of each, so they are never out of date.
# Whatever is not completed here is completed as a file name.
_peep() {
    local program=$1 word=$2 previous=$3 choices=
    case $previous in
    -x) choices="ll mlir mir opt rules" ;;
    --pack) choices="lower narrow32 gpu" ;;
    --only) choices="tiny random loops calls rules files" ;;
    --passes) choices="O1 O2 O3 Os Oz" ;;
    *)
        if [[ $word == -* ]]; then
            choices=$("$program" --help | grep -oE -- '--[a-z][a-z0-9-]+' | sort -u)
        fi
        ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _peep peepopt peepverify peeprule peepfuzz

# These take clang's arguments, and clang lists its own.
_peepcc() {
    COMPREPLY=()
    if [[ $2 == -* ]]; then
        mapfile -t COMPREPLY < <("$1" --autocomplete="$2" 2>/dev/null | grep -o '^-[^[:space:]]*')
    fi
}
complete -o default -F _peepcc peepcc peepc++

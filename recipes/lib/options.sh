# shellcheck shell=bash
# The options that every recipe takes. A recipe sets ALL_ROWS and OWN_OPTIONS, then calls parse_options.
# If its rows depend on an option, it sets them in a function named set_all_rows.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# Python and fairseq must come from the environment that holds fairseq-amr: the active one, else the checkout's.
PATH=$(dirname "$(readlink -f "$(command -v fairseq-amr)" || echo "$ROOT/.venv/bin/fairseq-amr")"):$PATH

declare -A OPTION=([work]=work [scale]=open [seed]=1 [rows]="" [keep]="")
DRY_RUN=false

fail() {
    echo "$(basename "$0"): error: $*" >&2
    exit 1
}

usage() {
    sed -n '2,/^[^#]/s/^# \{0,1\}//p' "$0"
    cat <<EOF
${SHARED_USAGE-}
  --scale NAME   smoke (the bundled sample), open (free corpora; the default) or paper
  --work DIR     where stages and results go (default: work)
  --rows LIST    some of: ${ALL_ROWS[*]}, with commas between (default: all)
  --keep DIR     take the rows that were not run here from this folder's JSON results, such as docs/results
  --seed N       the random seed (default: 1)
  --dry-run      print the commands, total their training, and run nothing
EOF
}

parse_options() {
    local name
    for name in "${OWN_OPTIONS[@]}"; do OPTION[$name]=""; done
    while (($#)); do
        case $1 in
        -h | --help) usage && exit ;;
        --dry-run) DRY_RUN=true ;;
        --?*=*) set_option "${1%%=*}" "${1#*=}" ;;
        --?*) set_option "$1" "${2-}" && shift ;;
        *) fail "unexpected argument $1; see --help" ;;
        esac
        shift
    done
    check_options
}

set_option() {
    [[ $1 =~ ^--[a-z0-9-]+$ && " ${!OPTION[*]} " == *" ${1#--} "* ]] || fail "unknown option $1; see --help"
    [[ -n $2 && $2 != --* ]] || fail "$1 needs a value"
    OPTION[${1#--}]=$2
}

check_options() {
    local row
    SCALE=${OPTION[scale],,} SEED=${OPTION[seed]} WORK=${OPTION[work]%/}
    [[ $SCALE =~ ^(smoke|open|paper)$ ]] || fail "--scale is smoke, open or paper, not $SCALE"
    [[ $SEED =~ ^[0-9]{1,6}$ ]] || fail "--seed is a whole number of up to six digits, not $SEED"
    [[ -z ${OPTION[keep]} || -d ${OPTION[keep]} ]] || fail "--keep takes a folder of tables; ${OPTION[keep]} is none"
    [[ $(type -t set_all_rows) != function ]] || set_all_rows
    IFS=', ' read -ra ROWS <<<"${OPTION[rows],,}"
    ((${#ROWS[@]})) || ROWS=("${ALL_ROWS[@]}")
    for row in "${ROWS[@]}"; do
        [[ " ${ALL_ROWS[*]} " == *" $row "* ]] || fail "there is no row '$row'; the rows are ${ALL_ROWS[*]}"
    done
    $DRY_RUN || { command -v fairseq-amr && python3 -m fairseq_amr --version; } &>/dev/null ||
        fail "fairseq-amr is not installed for $(command -v python3); run make install"
}

is_selected() {
    [[ " ${ROWS[*]} " == *" $1 "* ]]
}

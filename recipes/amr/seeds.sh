#!/usr/bin/env bash
# Rows of Table 2, each with three seeds for its training on the gold graphs.
# The first is --seed, and the next two follow it. The data and the pre-trained models stay the same.
#
#   --model N           the row of Table 2 to repeat beside the baseline (default: 14)
#   --model N,M...      the rows to repeat and compare; --rows then takes N-1, N-2, N-3, M-1 and so on
set -euo pipefail

ALL_ROWS=({baseline,model}-{1..3})
OWN_OPTIONS=(model)
# shellcheck source=recipes/lib/amr_tables.sh
source "$(dirname "$0")/../lib/amr_tables.sh"

set_all_rows() {
    local row rows
    REPEATED=${OPTION[model]:-14} LAYOUT=seeds
    [[ ! $REPEATED =~ ^([2-9]|1[0-4])$ ]] || return 0
    [[ $REPEATED, =~ ^(([1-9]|1[0-4]),){2,}$ ]] ||
        fail "--model is a row of Table 2 from 2 to 14, or several from 1 to 14 with commas between, not $REPEATED"
    IFS=, read -ra rows <<<"$REPEATED"
    ALL_ROWS=() LAYOUT=seeds-compared
    for row in "${rows[@]}"; do ALL_ROWS+=("$row"-{1..3}); done
}
parse_options "$@"

run_row() {
    local row=${1%-*} translates=false
    case $row in
    baseline) row=1 ;;
    model) row=$REPEATED ;;
    esac
    [[ ${TABLE2_MODELS[row]} != mt* ]] || translates=true
    all_tasks
    pretrained_for "$row"
    if $translates; then
        score_translations "pretraining-${PRETRAINED_TASKS//,/-}"
        record "$1" bleu-before
    fi
    local SEED=$((10#$SEED + ${1#*-} - 1))
    tuned_for "$row"
    evaluate "$1"
    if $translates; then
        score_translations "$TRAINED"
        record "$1" bleu
    fi
}

set_up mt
run_rows
write_table "$ROOT/recipes/amr/$LAYOUT.json" "$DESCRIPTION; repeating row $REPEATED"

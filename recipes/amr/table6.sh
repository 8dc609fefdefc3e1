#!/usr/bin/env bash
# Table 6 of Xu et al. (2020): silver data from the English side of the translations, or from other text.
#
#   --text SOURCE       the other text (default: tatoeba-en-fr), less the sentences that --mt has
set -euo pipefail

ALL_ROWS=({1..5})
OWN_OPTIONS=(text)
# shellcheck source=recipes/lib/amr_tables.sh
source "$(dirname "$0")/../lib/amr_tables.sh"
parse_options "$@"

TASKS=("" mt "mt,silver" "mt,silver" "mt,syntax" "mt,syntax")

run_row() {
    case $1 in
    3) all_tasks mt mt text ;;
    5) all_tasks mt text mt ;;
    *) all_tasks ;;
    esac
    pretrained_and_tuned "${TASKS[$1]}" mtl
    evaluate "$1"
}

set_up mt text
[[ -z ${OPTION[syntax]}${OPTION[silver]} ]] ||
    DESCRIPTION+='; ready-made data stands for "same text", and "other text" is labelled by the recipe'
run_rows
write_table "$ROOT/recipes/amr/table6.json" "$DESCRIPTION"

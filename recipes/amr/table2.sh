#!/usr/bin/env bash
# Table 2 of Xu et al. (2020): seven pre-trained models, each fine-tuned plainly and with MTL.
#
#   --amr1 SOURCE       also fine-tune them on these gold graphs, for the columns of AMR 1.0 (LDC2015E86)
set -euo pipefail

ALL_ROWS=({1..14})
OWN_OPTIONS=(amr1)
# shellcheck source=recipes/lib/amr_tables.sh
source "$(dirname "$0")/../lib/amr_tables.sh"
parse_options "$@"

RELEASE=

run_row() {
    all_tasks
    pretrained_for "$1"
    [[ -z $RELEASE ]] || prepare "data$RELEASE" --task "amr=${OPTION[amr1]}" --vocab-from "$DATA"
    tuned_for "$1"
    evaluate "$1"
    export_model "table2$RELEASE-row$1"
}

set_up mt
run_rows
write_table "$ROOT/recipes/amr/table2.json" "$DESCRIPTION"
if [[ -n ${OPTION[amr1]} ]]; then
    RELEASE=-amr1 MEASURED=()
    run_rows
    write_table "$ROOT/recipes/amr/table2-amr1.json" "fine-tuned on ${OPTION[amr1]}; $DESCRIPTION"
fi

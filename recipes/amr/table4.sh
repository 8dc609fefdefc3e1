#!/usr/bin/env bash
# Table 4 of Xu et al. (2020): a baseline on the subwords of BERT, and four ways to add BERT to it.
#
#   --bert NAME         default: google-bert/bert-base-cased; at smoke, a tiny one
set -euo pipefail

ALL_ROWS=({1..5})
OWN_OPTIONS=(bert)
# shellcheck source=recipes/lib/amr_tables.sh
source "$(dirname "$0")/../lib/amr_tables.sh"
parse_options "$@"

USES=("" none embedding encoder extra-feature extra-encoder)
if [[ $SCALE == paper ]]; then ARCHITECTURE=amr_bert_base; else ARCHITECTURE=amr_bert_small; fi

run_row() {
    all_tasks
    prepare bert-data "${GOLD[@]}" --vocab-from "$DATA" --bert "$HUB_MODEL"
    from_scratch "bert-${USES[$1]}" --bert-as "${USES[$1]}" --arch "$ARCHITECTURE" --substitute-words 0
    evaluate "$1"
    export_model "table4-row$1"
}

set_up mt
hub_model bert google-bert/bert-base-cased
run_rows
write_table "$ROOT/recipes/amr/table4.json" "$DESCRIPTION; bert $HUB_NAME"

#!/usr/bin/env bash
# Table 5 of Xu et al. (2020): fine-tuning from only some parts of the pre-trained model.
#
set -euo pipefail

ALL_ROWS=(none embedding embedding-encoder embedding-decoder all)
# shellcheck source=recipes/lib/amr_tables.sh
source "$(dirname "$0")/../lib/amr_tables.sh"
parse_options "$@"

run_row() {
    all_tasks
    case $1 in
    none) from_scratch baseline ;;
    all) pretrained_and_tuned mt,syntax,silver mtl ;;
    *) pretrained_and_tuned mt,syntax,silver mtl --initialize "${1//-/,}" ;;
    esac
    evaluate "$1"
}

set_up mt
run_rows
write_table "$ROOT/recipes/amr/table5.json" "$DESCRIPTION"

#!/usr/bin/env bash
# Table 7 of Xu et al. (2020): pre-training on translation into German or into French.
#
#   --mt-fr SOURCE      English-French translations (default: tatoeba-en-fr)
set -euo pipefail

ALL_ROWS=({1..4})
OWN_OPTIONS=(mt-fr)
# shellcheck source=recipes/lib/amr_tables.sh
source "$(dirname "$0")/../lib/amr_tables.sh"
parse_options "$@"

METHODS=("" vanilla mtl vanilla mtl)

run_row() {
    if (($1 <= 2)); then all_tasks; else all_tasks mt-fr; fi
    pretrained_and_tuned mt "${METHODS[$1]}"
    evaluate "$1"
}

set_up mt mt-fr
run_rows
write_table "$ROOT/recipes/amr/table7.json" "$DESCRIPTION"

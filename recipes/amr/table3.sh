#!/usr/bin/env bash
# Table 3 of Xu et al. (2020): the fine-grained metrics of row 14 of Table 2.
#
set -euo pipefail

ALL_ROWS=(14)
# shellcheck source=recipes/lib/amr_tables.sh
source "$(dirname "$0")/../lib/amr_tables.sh"
parse_options "$@"

run_row() {
    local column metric
    all_tasks
    pretrained_and_tuned mt,syntax,silver mtl
    for column in test amr-evaluation; do
        if [[ $column == test ]]; then score test; else score test --amr-evaluation; fi
        for metric in smatch unlabeled no_wsd reentrancies concepts ner wiki negations srl; do
            record "$metric" "$column"
        done
    done
}

set_up mt
run_rows
write_table "$ROOT/recipes/amr/table3.json" "$DESCRIPTION"

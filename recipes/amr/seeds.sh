#!/usr/bin/env bash
# The baseline and one other row of Table 2, each with three seeds for its training on the gold graphs.
# The first is --seed, and the next two follow it. The data and the pre-trained model stay the same.
#
#   --model N           the row of Table 2 to repeat (default: 14)
set -euo pipefail

ALL_ROWS=({baseline,model}-{1..3})
OWN_OPTIONS=(model)
# shellcheck source=recipes/lib/amr_tables.sh
source "$(dirname "$0")/../lib/amr_tables.sh"
parse_options "$@"
REPEATED=${OPTION[model]:-14}
[[ $REPEATED =~ ^([2-9]|1[0-4])$ ]] || fail "--model is a row of Table 2 from 2 to 14, not $REPEATED"

run_row() {
    local row=$REPEATED
    [[ $1 == model-* ]] || row=1
    all_tasks
    pretrained_for "$row"
    local SEED=$((10#$SEED + ${1#*-} - 1))
    tuned_for "$row"
    evaluate "$1"
}

set_up mt
run_rows
write_table "$ROOT/recipes/amr/seeds.json" "$DESCRIPTION; repeating row $REPEATED"

#!/usr/bin/env bash
# Figure 5 of Xu et al. (2020): Smatch against the share of the pre-training data. It needs the extra `plot`.
#
set -euo pipefail

ALL_ROWS=({mt,syntax,silver,all}-{20,40,60,80,100})
# shellcheck source=recipes/lib/amr_tables.sh
source "$(dirname "$0")/../lib/amr_tables.sh"
parse_options "$@"

run_row() {
    local tasks=${1%-*} percent=${1#*-} method=mtl flags=()
    [[ $tasks != all ]] || tasks=mt,syntax,silver
    # Silver AMR alone leaves MTL no outputs to keep.
    [[ $tasks != silver ]] || method=vanilla
    ((percent == 100)) || flags=(--fractions "${tasks//,/=0.$percent,}=0.$percent")
    all_tasks
    pretrained "$tasks" "${flags[@]}"
    fine_tune "$method-${tasks//,/-}" "$method"
    evaluate_on_test "$1"
}

$DRY_RUN || python3 -c "import matplotlib" 2>/dev/null || fail "the plot needs matplotlib; install the extra plot"
set_up mt
run_rows
write_table "$ROOT/recipes/amr/figure5.json" "$DESCRIPTION"

# shellcheck shell=bash
# What every recipe sources.

# shellcheck source=recipes/lib/options.sh
source "$(dirname "${BASH_SOURCE[0]}")/options.sh"
# shellcheck source=recipes/lib/stage.sh
source "$ROOT/recipes/lib/stage.sh"

# By default glibc hands large tensors back to the kernel after each update, and faults them in again for the next.
export MALLOC_MMAP_THRESHOLD_=${MALLOC_MMAP_THRESHOLD_:-1000000000}
export MALLOC_TRIM_THRESHOLD_=${MALLOC_TRIM_THRESHOLD_:-2000000000}

MEASURED=()

# Calls row_NAME for each row. A row that is not selected is only looked up.
run_rows() {
    local row
    for row in "${ALL_ROWS[@]}"; do
        if is_selected "$row"; then RUN_STAGES=true; else RUN_STAGES=false; fi
        "row_$row"
    done
}

# write_table LAYOUT DATA_DESCRIPTION
write_table() {
    $DRY_RUN || python3 -m fairseq_amr.report "$1" --data "$2" --scale "$SCALE" --seed "$SEED" \
        "${MEASURED[@]}" -o "$WORK/results"
}

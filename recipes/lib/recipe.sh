# shellcheck shell=bash
# What every recipe sources.

# shellcheck source=recipes/lib/options.sh
source "$(dirname "${BASH_SOURCE[0]}")/options.sh"
# shellcheck source=recipes/lib/stage.sh
source "$ROOT/recipes/lib/stage.sh"

# By default glibc hands large tensors back to the kernel after each update, and faults them in again for the next.
export MALLOC_MMAP_THRESHOLD_=${MALLOC_MMAP_THRESHOLD_:-1000000000}
export MALLOC_TRIM_THRESHOLD_=${MALLOC_TRIM_THRESHOLD_:-2000000000}

PLUGIN=(--user-dir "$ROOT/user_dir")
MEASURED=()

# Calls run_row NAME for each row. A row that is not selected is only looked up.
run_rows() {
    local row
    for row in "${ALL_ROWS[@]}"; do
        if is_selected "$row"; then RUN_STAGES=true; else RUN_STAGES=false; fi
        run_row "$row"
    done
}

# Adds IN_BFLOAT16 to TRAINING, if --precision asks for it.
add_precision() {
    case ${OPTION[precision],,} in
    "" | fp32) ;;
    bf16) TRAINING+=("${IN_BFLOAT16[@]}") ;;
    *) fail "--precision is fp32 or bf16, not ${OPTION[precision]}" ;;
    esac
}

# export_model NAME [OTHER_CHECKPOINT] FLAG...
# Sets MODEL to a folder that `fairseq-amr parse --model` takes, and links WORK/models/NAME to it.
export_model() {
    stage "$1-export" fairseq-amr export "$CHECKPOINT" "${@:2}" --data "$DATA" -o '{out}/model'
    MODEL=$STAGE/model
    link "$MODEL" "models/$1"
}

# link PATH FOLDER/NAME  Gives a stage's output a name in WORK that needs no checksum.
link() {
    if $RUN_STAGES && ! $DRY_RUN; then
        mkdir -p "$WORK/${2%/*}"
        ln -sfn "..${1#"$WORK"}" "$WORK/$2"
    fi
}

# write_table LAYOUT DATA_DESCRIPTION
write_table() {
    $DRY_RUN || python3 "$ROOT/recipes/tools/write_table.py" "$1" --data "$2" --scale "$SCALE" --seed "$SEED" \
        ${OPTION[keep]:+"--keep=${OPTION[keep]}"} "${MEASURED[@]}" -o "$WORK/results"
}

# record ROW COLUMN...  Puts SCORES, which CHECKPOINT earned, into these cells of the table.
record() {
    local column
    MEASURED+=(--trained "$1" "${CHECKPOINT%/*}")
    for column in "${@:2}"; do MEASURED+=(--scores "$1" "$column" "$SCORES"); done
}

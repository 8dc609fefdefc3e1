# shellcheck shell=bash
# What every recipe sources.

# shellcheck source=recipes/lib/options.sh
source "$(dirname "${BASH_SOURCE[0]}")/options.sh"
# shellcheck source=recipes/lib/stage.sh
source "$ROOT/recipes/lib/stage.sh"
# shellcheck source=recipes/lib/totals.sh
source "$ROOT/recipes/lib/totals.sh"
trap 'if (($? == 0)) && $DRY_RUN; then print_totals; fi' EXIT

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

# Adds IN_BFLOAT16 to TRAINING, if --precision asks for it or the paper scale's GPUs have it.
# fairseq's own --bf16 is for TPUs.
add_precision() {
    if [[ $SCALE == paper && -z ${OPTION[precision]} ]]; then
        ! gpus_have_bfloat16 || OPTION[precision]=bf16
        echo "# Precision: ${OPTION[precision]:-fp32}, chosen for this machine; --precision overrides it." >&2
    fi
    case ${OPTION[precision],,} in
    "" | fp32) ;;
    bf16) TRAINING+=("${IN_BFLOAT16[@]}") ;;
    *) fail "--precision is fp32 or bf16, not ${OPTION[precision]}" ;;
    esac
}

# That takes compute capability 8.0 or more, on every GPU.
gpus_have_bfloat16() {
    local capabilities capability
    capabilities=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null) || return
    while read -r capability; do
        [[ $capability =~ ^([89]|[1-9][0-9])\. ]] || return
    done <<<"$capabilities"
}

# hub_model bart|bert|xlmr DEFAULT  Sets HUB_MODEL to the model of that option, and HUB_NAME to its name in a table.
# At smoke, a stage makes a tiny one in place of DEFAULT, so that nothing is downloaded.
# shellcheck disable=SC2034  # Some recipes use no such model.
hub_model() {
    HUB_MODEL=${OPTION[$1]:-$2} HUB_NAME=${OPTION[$1]:-$2}
    [[ $SCALE == smoke && -z ${OPTION[$1]-} ]] || return 0
    stage "tiny-$1" python3 "$ROOT/recipes/tools/tiny_model.py" "$1" -o '{out}/model'
    HUB_MODEL=$STAGE/model HUB_NAME=tiny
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

# shellcheck shell=bash
# The stages of the AMR recipes. Each leaves what later stages need in a variable.

# shellcheck source=recipes/lib/amr_settings.sh
source "$ROOT/recipes/lib/amr_settings.sh"

# prepare FLAG NAME=SOURCE...  Sets DATA.
prepare() {
    INPUTS=$(source_checksum "${@#*=}") stage data fairseq-amr prepare "$@" "${SUBWORDS[@]}" -o '{out}/data'
    DATA=$STAGE/data
    $DRY_RUN || [[ -f $DATA/amr/test.amr ]] || fail "the gold graphs have no test split; add --gold-test SOURCE"
}

# pretrain NAME TASKS  Sets CHECKPOINT.
pretrain() {
    stage "$1" fairseq-train "$DATA" "${PLUGIN[@]}" --task tagged_seq2seq --tasks "$2" \
        "${TRAINING[@]}" "${PRETRAINING[@]}" --seed "$SEED" --save-dir '{out}'
    CHECKPOINT=$STAGE/checkpoint_best.pt
}

# train_on_gold NAME FLAG...  Sets CHECKPOINT to the one with the best dev Smatch.
train_on_gold() {
    stage "$1" fairseq-train "$DATA" "${PLUGIN[@]}" --task amr_mtl "${TRAINING[@]}" "${@:2}" \
        --best-checkpoint-metric smatch --maximize-best-checkpoint-metric --seed "$SEED" --save-dir '{out}'
    CHECKPOINT=$STAGE/checkpoint_best.pt
}

# evaluate ROW  Scores CHECKPOINT, and adds the scores to MEASURED for the table.
evaluate() {
    local row=$1 split graphs
    MEASURED+=(--trained "$row" "${CHECKPOINT%/*}")
    for split in valid test; do
        stage "$row-generate-$split" fairseq-generate "$DATA" "${PLUGIN[@]}" --task amr_mtl \
            --path "$CHECKPOINT" --gen-subset "$split" "${GENERATION[@]}" --results-path '{out}'
        stage "$row-restore-$split" fairseq-amr restore "$STAGE/generate-$split.txt" \
            --data "$DATA" --split "$split" -o "{out}/$split.amr"
        graphs=$STAGE/$split.amr
        score "$row" "$split" "$DATA/amr/$split.amr" "$graphs"
    done
    score "$row" test-no-wiki "$DATA/amr/test.amr" "$graphs" --no-wiki --metrics smatch
    score "$row" test-official "$DATA/amr/test.amr" "$graphs" --official --metrics smatch
}

# score ROW COLUMN GOLD PREDICTED FLAG...
score() {
    stage "$1-score-$2" fairseq-amr score "${@:3}" --json -o '{out}/scores.json'
    MEASURED+=(--scores "$1" "$2" "$STAGE/scores.json")
}

# shellcheck shell=bash
# The UCCA parser on a fine-tuned XLM-R, which multilingual.sh scores and the starters learn from.

# Sets DATA, and the flags of the functions below.
prepare_teacher() {
    local layers flags files=()
    TRAINING=(--arch ucca_span --criterion ucca_biaffine --optimizer amr_fused_adam --clip-norm 5 --weight-decay 0.1
        --lr-scheduler polynomial_decay --word-embeddings none --language-embedding --tuning-rate 0.05
        --embedding-dropout 0.15 --lstm-dropout 0.15 --validate-interval 100 --no-epoch-checkpoints --num-workers 0
        --log-format simple)
    IN_BFLOAT16=(--autocast-bf16)
    case $SCALE in
    smoke)
        TRAINING+=(--batch-size 10 --character-dim 8 --lstm-dim 24 --span-dim 32 --save-interval 100 --cpu)
        layers=1 TEACHING=(150 1e-2) FRENCH_TEACHING=(150 1e-2) files=(sample)
        INPUTS=$(source_checksum sample) stage teacher-graphs python3 "$ROOT/recipes/tools/teacher_graphs.py" \
            sample-ucca-en -o '{out}'
        flags=(--task en=sample-ucca-en --task de=sample-ucca-de --task fr=sample-ucca-fr)
        ;;
    open)
        TRAINING+=(--max-tokens 700 --lstm-dim 256 --span-dim 256)
        layers=6 TEACHING=(2000 2e-3) FRENCH_TEACHING=(80 5e-4)
        stage teacher-graphs python3 "$ROOT/recipes/tools/teacher_graphs.py" en-ewt de-20k fr-20k -o '{out}'
        # The German opening teaches the embedding of `fr`, for which 15 French graphs are too few.
        flags=(--task en=en-wiki --task "de=ucca:$STAGE/de" --task fr=fr-20k --task "fr=ucca:$STAGE/opening.mrp")
        ;;
    paper) fail "this recipe has no paper scale" ;;
    esac
    # EWT follows later guidelines. Unless it is a language of its own, the model picks guidelines by topic.
    flags+=(--task "reviews=ucca:$STAGE/reviews" --discontinuity lossless)
    hub_model bert FacebookAI/xlm-roberta-base
    WITH_BERT=(--bert "$HUB_MODEL") DESCRIPTION="bert $HUB_NAME"
    tune_layers "${OPTION[tuned-layers]:-$layers}"
    TRAINING+=("${WITH_BERT[@]}" --bert-cache "$WORK/stages/bert-cache")
    if [[ ${OPTION[precision],,} == int8 ]]; then TRAINING+=(--int8-products --autocast-bf16); else add_precision; fi
    DESCRIPTION+=${OPTION[precision]:+; trained in ${OPTION[precision]}}
    keep_out_english_sets
    prepare_ucca
}

# Sets CHECKPOINT and MODEL. English-20K is the novel's opening, so this model reads that in no language.
train_teacher() {
    with_decay ucca-multilingual "${TEACHING[@]}" --tasks en,de,reviews --language de
    export_model ucca-multilingual --language en,de,reviews
}

# Sets CHECKPOINT and MODEL, after train_teacher.
tune_teacher_for_french() {
    with_decay ucca-french "${FRENCH_TEACHING[@]}" --tasks fr --language fr --finetune-from-model "$CHECKPOINT"
    export_model ucca-french --language fr
}

# with_decay NAME UPDATES RATE FLAG...  The rate decays to zero, so the last checkpoint is the one to keep.
with_decay() {
    stage "$1" fairseq-train "$DATA" "${PLUGIN[@]}" --task ucca "${TRAINING[@]}" --lr "$3" --max-update "$2" \
        --total-num-update "$2" --warmup-updates $(($2 / 20)) "${@:4}" --seed "$SEED" --save-dir '{out}'
    CHECKPOINT=$STAGE/checkpoint_last.pt
}

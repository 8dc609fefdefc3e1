# shellcheck shell=bash
# Silver trees and graphs. TEXT is mt for the English side of the translations, or text for other sentences.

silver_settings() {
    SPAN_PARSER=(--arch ucca_span --criterion ucca_biaffine --optimizer amr_fused_adam --clip-norm 5
        --no-epoch-checkpoints --num-workers 0 --log-format simple)
    LABELLER_SUBWORDS=("${SUBWORDS[@]}")
    case $SCALE in
    smoke)
        LABELLING=(--beam 1 --cpu) TREEBANKS=(sample-syntax)
        SPAN_PARSER+=(--batch-size 10 --lr 1e-2 --max-update 60 --word-dim 16 --character-dim 8 --lstm-dim 24
            --span-dim 32 --embedding-dropout 0.1 --lstm-dropout 0.1 --validate-interval 100 --save-interval 100 --cpu)
        ;;
    open)
        LABELLER_SUBWORDS=(--vocab-size 1200 --whole-roles) LABELLING=(--sample 60000 --beam 1) TREEBANKS=(gum craft)
        SPAN_PARSER+=(--max-tokens 700 --lr 2e-3 --force-anneal 4 --lr-shrink 0.4 --max-epoch 5 --word-dim 100
            --validate-interval 5)
        ;;
    paper) LABELLING=(--sample 3900000) TREEBANKS=() ;;
    esac
}

# silver_trees TEXT  Sets TREES to a SOURCE.
silver_trees() {
    local source treebanks=() MODEL=stanza
    TREES=${OPTION[syntax]}
    [[ -z $TREES || $1 == text ]] || return 0
    if ((${#TREEBANKS[@]})); then
        for source in "${TREEBANKS[@]}"; do treebanks+=(--task "en=$source"); done
        prepare treebank "${treebanks[@]}" --span-parser --max-length 25
        stage span-parser fairseq-train "$DATA" "${PLUGIN[@]}" --task ucca "${SPAN_PARSER[@]}" --seed "$SEED" \
            --save-dir '{out}'
        CHECKPOINT=$STAGE/checkpoint_last.pt
        export_model span-parser
    fi
    label silver-trees "$1"
    TREES=trees:$STAGE/labels
}

# silver_graphs TEXT  Sets GRAPHS to a SOURCE. The labeller has its own subwords, as the shared ones need its output.
silver_graphs() {
    GRAPHS=${OPTION[silver]}
    [[ -z $GRAPHS || $1 == text ]] || return 0
    prepare labeller-data "${GOLD[@]}" "${LABELLER_SUBWORDS[@]}"
    from_scratch labeller
    export_model labeller
    label silver-graphs "$1" --no-copying --no-checks
    GRAPHS=penman:$STAGE/labels
}

# label NAME TEXT FLAG...  Labels with MODEL.
label() {
    local source excluded=("${GOLD_SOURCES[@]}") flags=("${@:3}")
    for source in "${excluded[@]}"; do flags+=(--exclude "$source"); done
    [[ $2 == mt ]] || excluded+=("${CORPUS[mt]}") flags+=(--exclude-all "${CORPUS[mt]}")
    reads "${CORPUS[$2]}" "${excluded[@]}"
    INPUTS=$SOURCES stage "$1" fairseq-amr label "${CORPUS[$2]}" --model "$MODEL" "${flags[@]}" "${LABELLING[@]}" \
        -o '{out}/labels'
}

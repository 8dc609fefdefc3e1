# shellcheck shell=bash
# The UCCA recipes' corpora and flags at each scale.

OWN_OPTIONS=(en de fr wiki-dev wiki-test en-20k en-vectors de-vectors fr-vectors bert tuned-layers precision)
declare -A CORPUS=([en]=en-wiki [de]=de-20k [fr]=fr-20k)
declare -A SPACY_MODEL=([en]=en_core_web_lg [de]=de_core_news_md [fr]=fr_core_news_md)
DEFAULT_BERT=google-bert/bert-base-multilingual-cased

ucca_settings() {
    local language name
    # Only its name is needed until a row uses BERT.
    RUN_STAGES=false hub_model bert "$DEFAULT_BERT"
    TRAINING=(--arch ucca_span --criterion ucca_biaffine --optimizer amr_fused_adam --clip-norm 5
        --best-checkpoint-metric f1 --maximize-best-checkpoint-metric --no-epoch-checkpoints --num-workers 0
        --log-format simple)
    NETWORK=() WITH_BERT=()
    if [[ $SCALE == smoke ]]; then
        TRAINING+=(--batch-size 10 --lr 1e-2 --max-update 150 --word-dim 16 --character-dim 8 --lstm-dim 24
            --span-dim 32 --embedding-dropout 0.1 --lstm-dropout 0.1 --validate-interval 100 --save-interval 100 --cpu)
    elif [[ $SCALE == open ]]; then
        TRAINING+=(--max-tokens 700 --lr 2e-3 --force-anneal 23 --lr-shrink 0.75 --max-epoch 34)
        NETWORK=(--lstm-dim 256 --span-dim 256 --weight-decay 0.1)
        WITH_BERT=(--force-anneal 13 --max-epoch 22)
    else
        TRAINING+=(--batch-size 10 --lr 1e-3 --max-epoch 100 --patience 10 --token-features --distributed-world-size 1)
        for name in "${OWN_OPTIONS[@]:0:9}"; do
            [[ -n ${OPTION[$name]-} ]] ||
                fail "--scale paper needs --$name, from the SemEval-2019 Task 1 release (docs/reproducing.md)"
        done
    fi
    IN_BFLOAT16=(--autocast-bf16)
    # Unlike the AMR recipes, these never choose bf16 themselves, as their LSTM is untried in it on a GPU.
    [[ -z ${OPTION[precision]} ]] || add_precision
    [[ ${OPTION[precision],,} != bf16 ]] || MEASURED+=(--precision bf16)
    DESCRIPTION=
    for language in en de fr; do
        [[ $SCALE != smoke ]] || CORPUS[$language]=sample-ucca-$language
        CORPUS[$language]=${OPTION[$language]:-${CORPUS[$language]}}
        DESCRIPTION+="$language ${CORPUS[$language]}; "
    done
    for name in "${OWN_OPTIONS[@]:3:6}"; do DESCRIPTION+=${OPTION[$name]:+$name ${OPTION[$name]}; }; done
    DESCRIPTION+="bert $HUB_NAME"
    [[ -n ${OPTION[tuned-layers]-} ]] || return 0
    tune_layers "${OPTION[tuned-layers]}"
}

# tune_layers N  Adds to WITH_BERT and DESCRIPTION.
tune_layers() {
    [[ $1 =~ ^[0-9]+$ ]] || fail "--tuned-layers is a whole number, not $1"
    WITH_BERT+=(--tuned-layers "$1")
    DESCRIPTION+=", with its top $1 layers fine-tuned"
}

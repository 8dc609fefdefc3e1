# shellcheck shell=bash
# The UCCA starters are one small parser. It learns from text that the XLM-R parser labels, and then from gold.

# shellcheck source=recipes/lib/recipe.sh
source "$(dirname "${BASH_SOURCE[0]}")/recipe.sh"
# shellcheck source=recipes/lib/ucca.sh
source "$ROOT/recipes/lib/ucca.sh"
# shellcheck source=recipes/lib/ucca_teacher.sh
source "$ROOT/recipes/lib/ucca_teacher.sh"

OWN_OPTIONS=(text wiki-dev wiki-test en-20k precision)
SHARED_USAGE="\
  --text FILES        more English text to label, with commas between; recipes/tools/varied_text.py reads it
  --wiki-dev, --wiki-test, --en-20k PATH   the English graphs to score, and to keep out of training
  --precision NAME    fp32 (the default); bf16 and int8 are faster on hardware that has them
"
declare -A SILVER_WORDS=([en]=450000 [de]=350000 [fr]=500000) MANY=() FEW=()
# About as many as each language has in gold.
FEW_WORDS=110000

# build_starter LANGUAGE  Leaves the model in WORK/models, and writes the table of its scores.
build_starter() {
    local language reviews
    STARTER_LANGUAGE=$1
    [[ $SCALE != paper ]] || fail "the starters have no paper scale"

    # 1. Train the teacher.
    prepare_teacher
    GOLD_DATA=$DATA
    train_teacher
    declare -gA TEACHER=([en]=$MODEL [de]=$MODEL)
    tune_teacher_for_french
    TEACHER[fr]=$MODEL

    # 2. Label text. Each recipe begins with its own language, so that the three can run side by side.
    for language in "$1" en de fr; do label_text "$language"; done
    # Labelled again, EWT's sentences follow the guidelines of the others.
    label en reviews "$GOLD_DATA/reviews/train.mrp"
    reviews=$STAGE/graphs.mrp

    # 3. Learn from silver and gold together, and then mostly from gold.
    prepare_student "$reviews"
    student_settings
    with_decay ucca-silver "${SILVER_TRAINING[@]}" --tasks en-many,de-many,fr-many,en-few,fr,en,en,de,de --language fr
    with_decay ucca-gold "${GOLD_TRAINING[@]}" --tasks en-few,fr,en,de --language fr --finetune-from-model "$CHECKPOINT"

    # 4. Export and score.
    export_model "ucca-$1" --int8 --language "$1"
    run_rows
    write_table "$ROOT/recipes/starters/ucca-$1.json" "the teacher has $DESCRIPTION${OPTION[text]:+; with more English text}"
}

# label_text LANGUAGE  Sets its silver graphs: MANY, and FEW others that stay in training beside the gold.
label_text() {
    local flags=()
    # German's gold graphs are fiction, and need no such company.
    if [[ $1 != de ]]; then
        gather_text "$1" "$FEW_WORDS"
        flags=(--held-out "$TEXT")
        label "$1" few "$TEXT"
        FEW[$1]=$STAGE/graphs.mrp
    fi
    gather_text "$1" "${SILVER_WORDS[$1]}" "${flags[@]}"
    label "$1" many "$TEXT"
    MANY[$1]=$STAGE/graphs.mrp
}

# gather_text LANGUAGE WORDS FLAG...  Sets TEXT.
gather_text() {
    local file flags=() texts=() examples=("$ROOT/tests/cases/meaning.tsv" "$ROOT/recipes/starters/held-out.tsv")
    TEXT=$ROOT/fairseq_amr/sample/ucca-$1.mrp
    [[ $SCALE == open ]] || return 0
    [[ $1 != en ]] || IFS=, read -ra texts <<<"${OPTION[text]}"
    for file in "${texts[@]}"; do flags+=(--text "$file"); done
    for file in "$GOLD_DATA/$1"/{valid,test}.mrp "${examples[@]}"; do flags+=(--held-out "$file"); done
    INPUTS=$(source_checksum "${texts[@]}" "${examples[@]}" "$ROOT/recipes/tools/text_sources.tsv") \
        stage "text-$1" python3 "$ROOT/recipes/tools/varied_text.py" "$1" --words "$2" "${flags[@]}" "${@:3}" \
        -o '{out}/text.txt'
    TEXT=$STAGE/text.txt
}

# label LANGUAGE NAME FILE  A single shard makes the parse resumable.
label() {
    local flags=()
    [[ ${OPTION[precision],,} != int8 ]] || flags=(--int8-products)
    stage "label-$1-$2" fairseq-amr parse --model "${TEACHER[$1]}" --language "$1" "$3" "${flags[@]}" --shard 1/1 \
        -o '{out}/graphs.mrp'
}

# prepare_student REVIEWS  Sets DATA. The French gold graphs translate English-20K, so French has silver alone.
prepare_student() {
    local language flags=(--task "fr=${FEW[fr]}" --task "en-few=$1" --task "en-few=${FEW[en]}") files=()
    for language in en de fr; do
        [[ $language == fr ]] || flags+=(--task "$language=$GOLD_DATA/$language/train.mrp")
        flags+=(--task "$language-many=${MANY[$language]}" --dev "$language=$GOLD_DATA/$language/valid.mrp"
            --test "$language=$GOLD_DATA/$language/test.mrp")
    done
    hub_model xlmr FacebookAI/xlm-roberta-base
    flags+=(--subwords "$HUB_MODEL" --discontinuity lossless)
    prepare_ucca
}

student_settings() {
    TRAINING=(--arch ucca_span --criterion ucca_biaffine --cross-entropy --optimizer amr_muon --clip-norm 1
        --weight-decay 0.05 --lr-scheduler polynomial_decay --word-embeddings subwords --embedding-dropout 0.15
        --lstm-dropout 0.1 --span-dropout 0 --validate-interval 1000 --save-interval 1000 --save-interval-updates 400
        --keep-interval-updates 1 --no-epoch-checkpoints --num-workers 0 --log-format simple)
    [[ ${OPTION[precision],,} =~ ^(|fp32)$ ]] || TRAINING+=(--autocast-bf16 --muon-bf16)
    if [[ $SCALE == smoke ]]; then
        TRAINING+=(--batch-size 20 --word-dim 16 --lstm-dim 24 --span-dim 32 --cpu)
        SILVER_TRAINING=(150 2e-2) GOLD_TRAINING=(40 5e-3)
    else
        TRAINING+=(--max-tokens 4000 --word-dim 192 --lstm-dim 256 --lstm-layers 3 --span-dim 256)
        SILVER_TRAINING=(3000 4e-3) GOLD_TRAINING=(200 5e-4)
    fi
}

run_row() {
    local split=valid
    [[ $1 == *-dev ]] || split="test"
    if [[ $SCALE == smoke || $1 == de-* || $1 == fr-* ]]; then
        GOLD=$GOLD_DATA/$STARTER_LANGUAGE/$split.mrp
        stage "ucca-parse-$1" fairseq-amr parse --model "$MODEL" "$GOLD" -o '{out}/parsed.mrp'
        score_ucca "$1" "$GOLD" "$STAGE/parsed.mrp"
    else
        evaluate_english "$1" "$1"
    fi
}

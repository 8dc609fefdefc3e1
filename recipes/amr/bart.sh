#!/usr/bin/env bash
# Parsers that start from BART: one run on the gold graphs, the mean of two, and one with more corpora.
# It leaves each in WORK/models/bart-ROW.
#
#   --bart NAME         default: facebook/bart-base; at paper scale, facebook/bart-large; at smoke, a tiny one
#   --gold SOURCE       gold graphs (default: little-prince; at paper scale, give an LDC release as ldc:FOLDER)
#   --gold-dev, --gold-test SOURCE   their dev and test splits, if --gold has none
#   --gpus N            at paper scale, the GPUs that share each batch (default: 1)
#   --precision NAME    fp32 or bf16 (default: fp32; at paper scale, bf16 if the GPUs have it)
set -euo pipefail

ALL_ROWS=(gold averaged more)
OWN_OPTIONS=(bart gold gold-dev gold-test gpus precision)
# shellcheck source=recipes/lib/recipe.sh
source "$(dirname "$0")/../lib/recipe.sh"
# shellcheck source=recipes/lib/amr.sh
source "$ROOT/recipes/lib/amr.sh"
parse_options "$@"

questions=qald9 biomedical=bio silver=bamboo
case $SCALE in
smoke) defaults=("" sample) everyday=(sample) questions=sample biomedical=sample silver=sample ;;
open) defaults=(facebook/bart-base little-prince) everyday=(wiser scout) ;;
paper) defaults=(facebook/bart-large "") everyday=(little-prince) ;;
esac
gold=${OPTION[gold]:-${defaults[1]}}
[[ -n $gold ]] || fail "--scale paper needs --gold ldc:FOLDER: AMR 2.0 or 3.0, from catalog.ldc.upenn.edu"

# A small gold corpus is learnt by then, so most turns go to the corpora that have the most to add.
MORE_TURNS=amr,amr,silver,silver,silver,silver,silver,everyday,qald,bio,bio

bart_settings() {
    TRAINING=(--arch amr_pretrained --criterion label_smoothed_cross_entropy --label-smoothing 0.1
        --optimizer amr_fused_adam --weight-decay 0.01 --clip-norm 1 --lr-scheduler polynomial_decay
        --required-batch-size-multiple 1 --validate-interval 100000 --save-interval 100000
        --no-epoch-checkpoints --keep-interval-updates 1 --log-format simple)
    IN_BFLOAT16=(--autocast-bf16) TRIMMING=()
    read_gpus
    case $SCALE in
    smoke)
        TRAINING+=(--max-tokens 400 --lr 1e-2 --warmup-updates 10 --num-workers 0 --cpu)
        UPDATES=100 VALIDATIONS=1
        ;;
    open)
        TRAINING+=(--max-tokens 288 --lr 1.5e-4 --warmup-updates 100 --num-workers 0
            --dropout 0.1 --attention-dropout 0.1 --activation-dropout 0.1)
        UPDATES=2560 VALIDATIONS=2 TRIMMING=(--vocab-size 16000)
        ;;
    paper)
        # A batch must hold the longest graph, so several GPUs share out the steps between updates.
        TRAINING+=(--max-tokens 1024 --update-freq $(((GPUS + 3) / GPUS)) --distributed-world-size "$GPUS"
            --lr 5e-5 --warmup-updates 500 --dropout 0.25 --attention-dropout 0.1 --activation-dropout 0.1
            --patience 5)
        UPDATES=20000 VALIDATIONS=20
        # A licensed corpus is large, and better than the others, so it has most of the turns.
        MORE_TURNS=amr,amr,amr,amr,amr,amr,silver,silver,everyday,qald,bio
        ;;
    esac
    add_precision
}

# tuned NAME START TURNS FLAG...  Sets MODEL.
tuned() {
    train_on_gold "$1" --fine-tuning vanilla --finetune-from-model "$2" --tasks "$3" --valid-tasks amr \
        --max-update "$UPDATES" --total-num-update "$UPDATES" --save-interval-updates $((UPDATES / VALIDATIONS)) "${@:4}"
    export_model "$1"
}

# parsed ROW COLUMN TASK/SPLIT  Parses with MODEL.
parsed() {
    stage "bart-$1-parse-$2" fairseq-amr parse --model "$MODEL" "$DATA/$3.amr" -o '{out}/parsed.amr'
    PARSES=$STAGE/parsed.amr
    link "$PARSES" "parses/bart-$1-$2.amr"
    link "$DATA/$3.amr" "parses/bart-reference-$2.amr"
    scored "$1" "$2" "$3" --no-wiki
}

# scored ROW COLUMN TASK/SPLIT FLAG...
scored() {
    stage "bart-$1-score-$2" fairseq-amr score "$DATA/$3.amr" "$PARSES" --metrics smatch "${@:4}" --json \
        -o '{out}/scores.json'
    SCORES=$STAGE/scores.json record "$1" "$2"
}

run_row() {
    tuned bart-gold "$IMPORTED" amr
    local plain=$CHECKPOINT
    case $1 in
    averaged)
        tuned bart-substituted "$IMPORTED" amr --substitute-words 0.25
        export_model bart-averaged "$plain"
        ;;
    # Dev has only gold graphs, so the starting model could win there, and the row would have learnt nothing more.
    more) tuned bart-more "$plain" "$MORE_TURNS" --validate-after-updates 1 ;;
    esac
    parsed "$1" valid amr/valid
    parsed "$1" test amr/test
    scored "$1" official amr/test --official
    parsed "$1" qald qald/test
    parsed "$1" bio bio/test
}

bart_settings
use_gold "$gold"
hub_model bart "${defaults[0]}"
sources=("$gold" "${everyday[@]}" "$questions" "$biomedical")
reads "${sources[@]}" "$HUB_MODEL"
INPUTS=$SOURCES stage bart fairseq-amr import-bart "$HUB_MODEL" "${sources[@]/#/--corpus=}" "${TRIMMING[@]}" \
    -o '{out}/bart'
IMPORTED=$STAGE/bart

corpora=(--task "qald=$questions" --task "bio=$biomedical" --task "silver=$silver")
for source in "${everyday[@]}"; do corpora+=(--task "everyday=$source"); done
prepare bart-data "${GOLD[@]}" "${corpora[@]}" --vocab-from "$IMPORTED" --scheme pointer
run_rows
write_table "$ROOT/recipes/amr/bart.json" "$DESCRIPTION; more ${sources[*]:1}; silver $silver; bart $HUB_NAME"

#!/usr/bin/env bash
# Not in the paper: one parser for English, German and French, on a fine-tuned XLM-R.
# It leaves the model in WORK/models/ucca-multilingual, and one tuned further for French in ucca-french.
#
#   --wiki-dev, --wiki-test, --en-20k PATH      the English graphs to score
#   --bert NAME                                 default: FacebookAI/xlm-roberta-base; at smoke, a tiny one
#   --tuned-layers N                            how many of its top layers to fine-tune (default: 6; at smoke, 1)
#   --precision NAME                            fp32 (the default), or bf16, which is faster on hardware that has it
set -euo pipefail

ALL_ROWS=({wiki,de,fr}-dev {wiki,de,fr}-test en-20k)
# shellcheck source=recipes/lib/recipe.sh
source "$(dirname "$0")/../lib/recipe.sh"
# shellcheck source=recipes/lib/ucca.sh
source "$ROOT/recipes/lib/ucca.sh"
OWN_OPTIONS=(wiki-dev wiki-test en-20k bert tuned-layers precision)
parse_options "$@"

TRAINING=(--arch ucca_span --criterion ucca_biaffine --optimizer amr_fused_adam --clip-norm 5 --weight-decay 0.1
    --lr-scheduler polynomial_decay --word-embeddings none --tuning-rate 0.05 --embedding-dropout 0.25
    --lstm-dropout 0.25 --validate-interval 100 --no-epoch-checkpoints --num-workers 0 --log-format simple)
IN_BFLOAT16=(--autocast-bf16) PARSING=(--language en)
case $SCALE in
smoke)
    TRAINING+=(--batch-size 10 --character-dim 8 --lstm-dim 24 --span-dim 32 --save-interval 100 --cpu)
    layers=1 first=(150 1e-2) second=(150 1e-2)
    flags=(--task en=sample-ucca-en --task de=sample-ucca-de --task fr=sample-ucca-fr) french_turns=fr,fr,de
    files=(sample)
    ;;
open)
    TRAINING+=(--max-tokens 700 --lstm-dim 256 --span-dim 256)
    layers=6 first=(3600 2e-3) second=(60 5e-4)
    # English-20K is the novel's opening, so the model that is scored on it reads that in no language.
    stage german python3 "$ROOT/recipes/tools/german_chapters.py" de-20k '{out}/de'
    flags=(--task en=en-wiki --task "de=ucca:$STAGE/de/rest" --task fr=fr-20k
        --task "de-opening=ucca:$STAGE/de/opening.mrp" --dev "de-opening=ucca:$STAGE/de/rest/dev.mrp")
    french_turns=$(printf "fr,%.0s" {1..16})de-opening files=()
    ;;
paper) fail "this recipe has no paper scale" ;;
esac
hub_model bert FacebookAI/xlm-roberta-base
WITH_BERT=(--bert "$HUB_MODEL") DESCRIPTION="bert $HUB_NAME"
tune_layers "${OPTION[tuned-layers]:-$layers}"
TRAINING+=("${WITH_BERT[@]}" --bert-cache "$WORK/stages/bert-cache")
add_precision

# tuned NAME UPDATES RATE FLAG...  The rate decays to zero, so the last checkpoint is the one to keep.
tuned() {
    stage "$1" fairseq-train "$DATA" "${PLUGIN[@]}" --task ucca "${TRAINING[@]}" --lr "$3" --max-update "$2" \
        --total-num-update "$2" --warmup-updates $(($2 / 20)) "${@:4}" --seed "$SEED" --save-dir '{out}'
    CHECKPOINT=$STAGE/checkpoint_last.pt
}

run_row() {
    local split=valid sample_split=
    [[ $1 == *-dev ]] || split="test"
    [[ $SCALE != smoke ]] || sample_split=$split
    tuned ucca-multilingual "${first[@]}" --tasks en,de --language de
    export_model ucca-multilingual
    if [[ $1 == fr-* ]]; then
        tuned ucca-french "${second[@]}" --tasks "$french_turns" --language fr --finetune-from-model "$CHECKPOINT"
        export_model ucca-french --language fr
    fi
    case $1 in
    de-* | fr-*) evaluate_split "$1" "${1%-*}" "$split" ;;
    *) evaluate_english "$1" "$1" "$sample_split" ;;
    esac
}

keep_out_english_sets
prepare_ucca
run_rows
DESCRIPTION+=${OPTION[precision]:+; trained in ${OPTION[precision]}}
for set in wiki-dev wiki-test en-20k; do DESCRIPTION+=${OPTION[$set]:+; $set ${OPTION[$set]}}; done
write_table "$ROOT/recipes/ucca/multilingual.json" "$DESCRIPTION"

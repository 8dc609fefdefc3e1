#!/usr/bin/env bash
# The starter model amr-en: pre-training, silver graphs from a first parser, more pre-training, and MTL.
# It leaves the model in WORK/models/amr-en.
#
#   --teacher FOLDER    an exported AMR model that labels in the first parser's place, such as bart.sh's bart-more
#   --precision NAME    fp32 (the default), or bf16, which is faster on hardware that has it
set -euo pipefail

ALL_ROWS=(dev test)
OWN_OPTIONS=(teacher precision)
# shellcheck source=recipes/lib/recipe.sh
source "$(dirname "$0")/../lib/recipe.sh"
# shellcheck source=recipes/lib/amr.sh
source "$ROOT/recipes/lib/amr.sh"
# shellcheck source=recipes/lib/amr_settings.sh
source "$ROOT/recipes/lib/amr_settings.sh"
parse_options "$@"
OPTION[gpus]=
amr_settings
teacher=${OPTION[teacher]}
if [[ -n $teacher ]]; then
    grep -qsE '"type": *"amr"' "$teacher/model.json" ||
        fail "--teacher takes the folder of an exported AMR model; $teacher is none"
    # To label, a bare amr-en would be the bundled model.
    [[ $teacher == */* ]] || teacher=./$teacher
fi

case $SCALE in
smoke)
    everyday=(sample) questions=sample biomedical=sample silver=sample mt=sample-german
    held_out=() first=(--max-update 100) second=(--max-update 100) tuning=(--max-update 200) sentences=50
    ;;
open)
    everyday=(little-prince wiser scout) questions=qald9 biomedical=bio silver=bamboo mt=tatoeba-en-de
    held_out=(--test mt=sample-german)
    SUBWORDS=(--vocab-size 4000 --vocab-sample 25000 --whole-roles --max-length 300)
    first=(--max-update 3000 --total-num-update 3000 --save-interval-updates 500)
    second=(--max-update 5000 --total-num-update 5000 --save-interval-updates 500 --lr 2e-3)
    tuning=(--max-update 1200 --total-num-update 1200 --save-interval-updates 600)
    sentences=80000
    ;;
paper) fail "the starters have no paper scale" ;;
esac

corpora=(--task "qald=$questions" --task "bio=$biomedical" --task "silver=$silver" --task "mt=$mt")
for source in "${everyday[@]}"; do corpora+=(--task "amr=$source"); done
corpora+=(--test "mt=$ROOT/recipes/starters/held-out.tsv" "${held_out[@]}")

# tune NAME mtl|vanilla TURNS  The schedule decays to zero, so the last checkpoint is the one to keep.
tune() {
    stage "$1" fairseq-train "$DATA" "${PLUGIN[@]}" --task amr_mtl --fine-tuning "$2" --tasks "$3" \
        --finetune-from-model "$CHECKPOINT" "${TRAINING[@]}" "${FINE_TUNING[@]}" "${tuning[@]}" --mtl-beam 1 \
        --seed "$SEED" --save-dir '{out}'
    CHECKPOINT=$STAGE/checkpoint_last.pt
}

run_row() {
    local task split=${1/dev/valid}
    for task in amr qald bio; do
        stage "parse-$task-$1" fairseq-amr parse --model "$MODEL" "$DATA/$task/$split.amr" -o '{out}/parsed.amr'
        stage "score-$task-$1" fairseq-amr score "$DATA/$task/$split.amr" "$STAGE/parsed.amr" --no-wiki \
            --metrics smatch --json -o '{out}/scores.json'
        SCORES=$STAGE/scores.json record "$1" "$task"
    done
}

prepare first-data "${corpora[@]}" "${SUBWORDS[@]}"
pretrain first-pretraining silver,silver,silver,silver,silver,mt,mt,amr,bio "${first[@]}"
pretrained=$STAGE/checkpoint_last.pt CHECKPOINT=$pretrained
if [[ -n $teacher ]]; then
    MODEL=$teacher
else
    tune first-parser vanilla amr,amr,amr,amr,amr,qald,silver,silver
    export_model first-parser
fi
INPUTS=${teacher:+$(source_checksum "$teacher")} stage silver-graphs fairseq-amr label "$mt" --model "$MODEL" \
    --sample "$sentences" --beam 4 -o '{out}/labels'
stage vetted-graphs python3 "$ROOT/recipes/lib/vetted_graphs.py" "$STAGE/labels" '{out}/vetted.amr' \
    "${everyday[@]}" "$questions" "$biomedical" "$silver"

prepare second-data "${corpora[@]}" --task "labelled=penman:$STAGE/vetted.amr" --vocab-from "$DATA" --max-length 300
pretrain second-pretraining silver,silver,silver,silver,silver,labelled,labelled,labelled,mt,amr,bio \
    "${second[@]}" --finetune-from-model "$pretrained"
CHECKPOINT=$STAGE/checkpoint_last.pt
tune amr-en mtl amr,amr,amr,amr,amr,qald,bio,bio
export_model amr-en --int8
run_rows
description="gold ${everyday[*]} $questions $biomedical; translation $mt; silver $silver${teacher:+; teacher $teacher}"
write_table "$ROOT/recipes/starters/amr-en.json" "$description${OPTION[precision]:+; trained in ${OPTION[precision]}}"

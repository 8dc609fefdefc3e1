#!/usr/bin/env bash
# The starter model amr-en: pre-training, more of it on a teacher's graphs, and MTL.
# It leaves the model in WORK/models/amr-en.
#
#   --teacher FOLDER    an exported AMR model (default: WORK/models/bart-more, which bart.sh --rows more leaves;
#                       at smoke, the bundled amr-en)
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

# A text is its task's name, its source, and how many of its sentences the teacher labels.
case $SCALE in
smoke)
    everyday=(sample) questions=sample biomedical=sample silver=sample mt=sample-german
    teacher=$ROOT/fairseq_amr/starters/amr-en texts=(talk:sample-german:50) turns=talk,talk,talk
    held_out=() first=(--max-update 100) second=(--max-update 100) tuning=(--max-update 200)
    ;;
open)
    everyday=(little-prince wiser scout) questions=qald9 biomedical=bio silver=bamboo mt=tatoeba-en-de
    teacher=$WORK/models/bart-more
    texts=(talk:tatoeba-en-de:50000 books:gutenberg:11000 facts:wikisplit:5000 science:craft:5000)
    turns=talk,talk,talk,talk,books,books,books,facts,science,science
    held_out=(--test mt=sample-german)
    SUBWORDS=(--vocab-size 4000 --vocab-sample 25000 --whole-roles --max-length 300)
    first=(--max-update 3000 --total-num-update 3000 --save-interval-updates 500)
    second=(--max-update 7000 --total-num-update 7000 --save-interval-updates 1000 --lr 2e-3)
    tuning=(--max-update 1200 --total-num-update 1200 --save-interval-updates 600)
    ;;
paper) fail "the starters have no paper scale" ;;
esac

teacher=${OPTION[teacher]:-$teacher}
if [[ -n ${OPTION[teacher]} ]] || ! $DRY_RUN; then
    grep -qsE '"type": *"amr"' "$teacher/model.json" ||
        fail "$teacher is no exported AMR model; give one as --teacher, or run recipes/amr/bart.sh --rows more"
fi
# To label, a bare amr-en would be the bundled model.
[[ $teacher == */* ]] || teacher=./$teacher

corpora=(--task "qald=$questions" --task "bio=$biomedical" --task "silver=$silver" --task "mt=$mt")
for source in "${everyday[@]}"; do corpora+=(--task "amr=$source"); done
corpora+=(--test "mt=$ROOT/recipes/starters/held-out.tsv" "${held_out[@]}")

run_row() {
    score_parses "$1"
}

prepare first-data "${corpora[@]}" "${SUBWORDS[@]}"
pretrain first-pretraining silver,silver,silver,silver,silver,mt,mt,amr,bio "${first[@]}"
pretrained=$STAGE/checkpoint_last.pt

reads "$teacher"
for text in "${texts[@]}"; do
    IFS=: read -r name source sentences <<<"$text"
    INPUTS=$SOURCES stage "labelled-$name" fairseq-amr label "$source" --model "$teacher" --sample "$sentences" \
        --beam 1 -o '{out}/labels'
    stage "vetted-$name" python3 "$ROOT/recipes/tools/vetted_graphs.py" "$STAGE/labels" '{out}/vetted.amr' \
        "${everyday[@]}" "$questions" "$biomedical" "$silver"
    corpora+=(--task "$name=penman:$STAGE/vetted.amr")
done

prepare second-data "${corpora[@]}" --vocab-from "$DATA" --max-length 300
pretrain second-pretraining "silver,silver,silver,$turns,mt,amr,bio" "${second[@]}" --finetune-from-model "$pretrained"
# The schedule decays to zero, so the last checkpoint is the one to keep.
stage amr-en fairseq-train "$DATA" "${PLUGIN[@]}" --task amr_mtl --fine-tuning mtl --mtl-beam 1 \
    --tasks amr,amr,amr,amr,amr,qald,bio,bio --finetune-from-model "$STAGE/checkpoint_last.pt" \
    "${TRAINING[@]}" "${FINE_TUNING[@]}" "${tuning[@]}" --seed "$SEED" --save-dir '{out}'
CHECKPOINT=$STAGE/checkpoint_last.pt
export_model amr-en --int8
run_rows
description="gold ${everyday[*]} $questions $biomedical; translation $mt; silver $silver; teacher ${teacher##*/}"
write_table "$ROOT/recipes/starters/amr-en.json" "$description${OPTION[precision]:+; trained in ${OPTION[precision]}}"

#!/usr/bin/env bash
# The starter model amr-en: BART, tuned on silver graphs and then on gold. It also writes text from graphs.
# It leaves the model in WORK/models/amr-en.
#
#   --social FILE       the vetted social graphs, which recipes/hooks/hyphen.py writes (not needed at smoke)
#   --held-out FILE     PENMAN or text whose sentences no silver graph may have, such as your own dev set
#   --bart NAME         default: facebook/bart-base; at smoke, a tiny one
#   --precision NAME    fp32 (the default), bf16, or int8, which is fastest on a CPU that has VNNI
set -euo pipefail

ALL_ROWS=(dev test)
OWN_OPTIONS=(social held-out bart precision)
# shellcheck source=recipes/lib/recipe.sh
source "$(dirname "$0")/../lib/recipe.sh"
# shellcheck source=recipes/lib/amr.sh
source "$ROOT/recipes/lib/amr.sh"
parse_options "$@"

TRAINING=(--arch amr_pretrained --criterion cross_entropy --optimizer amr_fused_adam --clip-norm 1 --dropout 0
    --required-batch-size-multiple 1 --num-workers 0 --disable-validation --save-interval-updates 300
    --keep-interval-updates 1 --no-epoch-checkpoints --log-format simple)
PRETRAINING=() IN_BFLOAT16=(--autocast-bf16)
if [[ ${OPTION[precision],,} == int8 ]]; then TRAINING+=(--int8-products); else add_precision; fi

case $SCALE in
smoke)
    everyday=(sample) questions=(sample) biomedical=sample social=sample edited=(sample) dialogue=sample
    readable=(sample) names=sample unseen=() trimming=() pairs=100
    TRAINING+=(--max-tokens 400 --cpu) rate=1e-2 silver_updates=60 gold_updates=60 warm_up=10
    ;;
open)
    [[ -n ${OPTION[social]} ]] || fail "give --social FILE; docs/corpora.md says how to make it"
    everyday=(little-prince wiser scout amr-dictionary) questions=(qald9 tempqa) biomedical=bio
    social=${OPTION[social]} edited=(checklist bamboo-para soteu ukp-arguments bamboo) dialogue=wiser
    readable=(little-prince wiser amr-dictionary) names=wikisplit unseen=(ntrex-en-de)
    trimming=(--vocab-size 32000) pairs=20000
    TRAINING+=(--max-tokens 1400) rate=1.5e-4 silver_updates=2000 gold_updates=4500 warm_up=100
    ;;
paper) fail "this recipe has no paper scale; bart.sh has one" ;;
esac
gold=("${everyday[@]}" "${questions[@]}" "$biomedical")
examples=("$ROOT/tests/cases/meaning.tsv" "$ROOT/recipes/starters/held-out.tsv")

# turns NAME=COUNT...  Prints the value of --tasks.
turns() {
    local task turn list=()
    for task; do for ((turn = 0; turn < ${task#*=}; turn++)); do list+=("${task%=*}"); done; done
    (IFS=, && echo "${list[*]}")
}

# vetted NAME SOURCE_OR_FLAG...  Sets VETTED to a folder with tidy.amr and other.amr.
vetted() {
    local source flags=()
    for source in "${gold[@]}" "${unseen[@]}"; do flags+=(--gold "$source"); done
    for source in "${examples[@]}" ${OPTION[held-out]:+"${OPTION[held-out]}"}; do flags+=(--held-out "$source"); done
    reads "${@:2}" "${flags[@]}"
    INPUTS=$SOURCES stage "vetted-$1" python3 "$ROOT/recipes/tools/vet_graphs.py" "${@:2}" "${flags[@]}" -o '{out}/vetted'
    VETTED=$STAGE/vetted
}

run_row() {
    score_parses "$1"
}

# 1. Keep the silver graphs that pass the checks. The sample has no long sentence, so at smoke none is tidy.
vetted social "$social"
tidy=$VETTED/tidy.amr social=$VETTED/other.amr
vetted edited "${edited[@]}" --reorder
news=$VETTED/tidy.amr short=$VETTED/other.amr
[[ $SCALE != smoke ]] || tidy=$social news=$short

# 2. Make pairs for what they lack.
stage substituted python3 "$ROOT/recipes/tools/substitute_graphs.py" "$tidy" "$news" "$short" "$dialogue" \
    --names-from "$names" --pairs "$pairs" -o '{out}/substituted.amr'
substituted=$STAGE/substituted.amr

# 3. Import BART, and prepare the data.
sources=("$tidy" "$news" "${gold[@]}" "$names")
hub_model bart facebook/bart-base
reads "$HUB_MODEL"
INPUTS=$SOURCES stage imported-bart fairseq-amr import-bart "$HUB_MODEL" "${sources[@]/#/--corpus=}" \
    "${trimming[@]}" -o '{out}/bart'
imported=$STAGE/bart
corpora=()
for source in "${everyday[@]}"; do corpora+=(--task "amr=$source"); done
for source in "${questions[@]}"; do corpora+=(--task "qald=$source"); done
corpora+=(--task "bio=$biomedical" --task "tidy=$tidy" --task "social=$social" --task "news=$news"
    --task "short=$short" --task "substituted=$substituted")
# The social set can be offensive, so the model never learns to write its sentences.
for source in "${readable[@]}" "$news" "$short"; do corpora+=(--task "text=$source"); done
for source in "${readable[@]}"; do corpora+=(--task "retold=$source"); done
for source in "${unseen[@]}"; do
    corpora+=(--task "unseen=$source" --tag unseen=text --test "unseen=${examples[0]}" --test "unseen=${examples[1]}")
done
prepare amr-en-data "${corpora[@]}" --reverse text --reverse retold --tag retold=text \
    --vocab-from "$imported" --scheme pointer --max-length 400

# 4. Train on silver graphs at a constant rate. There is no dropout, as few graphs are seen twice.
pretrain amr-en-silver "$(turns amr=1 bio=1 tidy=6 social=14 news=3 short=1 substituted=4 text=4)" \
    --finetune-from-model "$imported" --lr "$rate" --lr-scheduler fixed --warmup-updates "$warm_up" \
    --max-update "$silver_updates"

# 5. Let the rate fall to zero, with more turns for gold graphs and long sentences.
pretrain amr-en-gold "$(turns amr=4 qald=1 bio=4 tidy=9 social=5 news=6 short=1 substituted=3 text=2 retold=3)" \
    --finetune-from-model "$STAGE/checkpoint_last.pt" --lr "$rate" --lr-scheduler polynomial_decay \
    --warmup-updates "$warm_up" --max-update "$gold_updates" --total-num-update "$gold_updates"
CHECKPOINT=$STAGE/checkpoint_last.pt

# 6. Export and score.
export_model amr-en --compress
run_rows
write_table "$ROOT/recipes/starters/amr-en.json" "gold ${gold[*]}; silver social ${edited[*]}; bart $HUB_NAME"

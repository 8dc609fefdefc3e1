#!/usr/bin/env bash
# The starter model ucca-en: the span parser on English Wiki and EWT, with small word vectors.
# It leaves the model in WORK/models/ucca-en.
set -euo pipefail

ALL_ROWS=(ewt-dev ewt-test en-20k)
# shellcheck source=recipes/lib/recipe.sh
source "$(dirname "$0")/../lib/recipe.sh"
# shellcheck source=recipes/lib/ucca.sh
source "$ROOT/recipes/lib/ucca.sh"
OWN_OPTIONS=()
parse_options "$@"
[[ $SCALE != paper ]] || fail "the starters have no paper scale"
ucca_settings

reviews=en-ewt
[[ $SCALE == open ]] || reviews=sample-ucca-en

run_row() {
    case $1 in
    ewt-dev) GOLD=$REVIEWS/en/dev.mrp ;;
    ewt-test) GOLD=$REVIEWS/en/test.mrp ;;
    en-20k) GOLD=$novel ;;
    esac
    stage "ucca-parse-$1" fairseq-amr parse --model "$MODEL" "$GOLD" -o '{out}/parsed.mrp'
    score_ucca "$1" "$GOLD" "$STAGE/parsed.mrp"
}

stage reviews python3 "$ROOT/recipes/lib/without_quantifiers.py" "$reviews" '{out}/en'
REVIEWS=$STAGE
english_set en-20k
novel=${GOLD:-$REVIEWS/en/test.mrp}
# These are the commonest words and the principal components that fit the model's 10 MB.
vectors en 70000 112
corpora=(--task "en=ucca:$REVIEWS/en")
[[ $SCALE == smoke ]] || corpora+=(--task en=en-wiki --task en=en-20k)
stage ucca-data fairseq-amr prepare "${corpora[@]}" --vectors "en=$VECTORS" --t-as-d -o '{out}/data'
DATA=$STAGE/data
stage ucca-en fairseq-train "$DATA" "${PLUGIN[@]}" --task ucca "${TRAINING[@]}" "${NETWORK[@]}" \
    --word-embeddings finetuned --seed "$SEED" --save-dir '{out}'
CHECKPOINT=$STAGE/checkpoint_last.pt
export_model ucca-en --int8
run_rows
write_table "$ROOT/recipes/starters/ucca-en.json" "${CORPUS[en]}; $reviews"

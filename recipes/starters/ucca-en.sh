#!/usr/bin/env bash
# The starter model ucca-en: the span parser on English Wiki and EWT, with small word vectors.
# It leaves the model in WORK/models/ucca-en.
set -euo pipefail

ALL_ROWS=(wiki-dev wiki-test en-20k)
# shellcheck source=recipes/lib/recipe.sh
source "$(dirname "$0")/../lib/recipe.sh"
# shellcheck source=recipes/lib/ucca.sh
source "$ROOT/recipes/lib/ucca.sh"
OWN_OPTIONS=()
parse_options "$@"
[[ $SCALE != paper ]] || fail "the starters have no paper scale"
ucca_settings

reviews=en-ewt
# The sample stands in for Wiki's missing dev split, so that prepare keeps all of Wiki for training.
corpora=(--task en=en-wiki --task en=en-20k --dev en=sample-ucca-en)
if [[ $SCALE == smoke ]]; then
    reviews=sample-ucca-en corpora=(--task en=sample-ucca-en)
fi

run_row() {
    if [[ $SCALE == smoke ]]; then evaluate_split "$1" en test; else evaluate_english "$1" "$1"; fi
}

stage reviews python3 "$ROOT/recipes/tools/without_quantifiers.py" "$reviews" '{out}/en'
corpora+=(--task "reviews=ucca:$STAGE/en")
SPACY_MODEL[en]=en_core_web_md
# These are the commonest words and the principal components that fit the model's 10 MB.
vectors en 70000 160
stage ucca-data fairseq-amr prepare "${corpora[@]}" --vectors "en=$VECTORS" --vectors "reviews=$VECTORS" --t-as-d \
    -o '{out}/data'
DATA=$STAGE/data
# EWT follows later guidelines than Wiki. Unless it is a language of its own, the model picks guidelines by topic.
stage ucca-en fairseq-train "$DATA" "${PLUGIN[@]}" --task ucca "${TRAINING[@]}" "${NETWORK[@]}" \
    --word-embeddings finetuned --language-embedding --language reviews --seed "$SEED" --save-dir '{out}'
CHECKPOINT=$STAGE/checkpoint_last.pt
export_model ucca-en --int8 --language en
run_rows
write_table "$ROOT/recipes/starters/ucca-en.json" "${CORPUS[en]}; $reviews"

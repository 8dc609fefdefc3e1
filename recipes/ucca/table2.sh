#!/usr/bin/env bash
# Table 2 of Jiang et al. (2019): each choice of inputs, on dev.
#
#   --en, --de, --fr SOURCE                     each language's corpus (default: en-wiki, de-20k, fr-20k)
#   --wiki-dev, --wiki-test, --en-20k PATH      the English graphs to score
#   --en-vectors, --de-vectors, --fr-vectors FILE   word vectors (default: spaCy's, which needs micromamba)
#   --bert NAME                                 default: google-bert/bert-base-multilingual-cased; at smoke, a tiny one
#   --tuned-layers N                            not in the paper: fine-tunes that encoder's top N layers
#   --precision NAME                            fp32 (the default), or bf16, which is faster on hardware that has it
set -euo pipefail

ALL_ROWS=({en,de}-{random,frozen,finetuned,bert,finetuned-bert} fr-{random,finetuned,bert})
# shellcheck source=recipes/lib/recipe.sh
source "$(dirname "$0")/../lib/recipe.sh"
# shellcheck source=recipes/lib/ucca.sh
source "$ROOT/recipes/lib/ucca.sh"
parse_options "$@"

run_row() {
    local language=${1%%-*}
    train_ucca "$language" "${1#*-}"
    if [[ $language == en ]]; then evaluate_english "$1" wiki-dev valid; else evaluate_split "$1" "$language" valid; fi
}

ucca_settings
run_rows
write_table "$ROOT/recipes/ucca/table2.json" "$DESCRIPTION"

#!/usr/bin/env bash
# Table 3 of Jiang et al. (2019): each track of SemEval-2019 Task 1, on test. Its models are those of Table 2.
#
#   --en, --de, --fr SOURCE                     each language's corpus (default: en-wiki, de-20k, fr-20k)
#   --wiki-dev, --wiki-test, --en-20k PATH      the English graphs to score
#   --en-vectors, --de-vectors, --fr-vectors FILE   word vectors (default: spaCy's, which needs micromamba)
#   --bert NAME                                 default: google-bert/bert-base-multilingual-cased; at smoke, a tiny one
#   --tuned-layers N                            not in the paper: fine-tunes that encoder's top N layers
#   --precision NAME                            fp32 (the default), or bf16, which is faster on hardware that has it
set -euo pipefail

ALL_ROWS=({wiki,en-20k,de}-{closed,open} fr-open)
# shellcheck source=recipes/lib/recipe.sh
source "$(dirname "$0")/../lib/recipe.sh"
# shellcheck source=recipes/lib/ucca.sh
source "$ROOT/recipes/lib/ucca.sh"
parse_options "$@"

run_row() {
    local input=finetuned sample_split=
    [[ $1 == *-closed ]] || input=finetuned-bert
    [[ $SCALE != smoke ]] || sample_split="test"
    case ${1%-*} in
    wiki)
        train_ucca en "$input"
        evaluate_english "$1" wiki-test "$sample_split"
        ;;
    en-20k)
        train_ucca en "$input"
        evaluate_english "$1" en-20k "$sample_split"
        ;;
    de)
        train_ucca de "$input"
        evaluate_split "$1" de test
        ;;
    fr)
        train_ucca fr bert
        evaluate_split "$1" fr test
        ;;
    esac
}

ucca_settings
run_rows
write_table "$ROOT/recipes/ucca/table3.json" "$DESCRIPTION"

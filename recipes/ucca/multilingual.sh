#!/usr/bin/env bash
# Not in the paper: one parser for English, German and French, on a fine-tuned XLM-R.
# It leaves the model in WORK/models/ucca-multilingual, and one tuned further for French in ucca-french.
#
#   --wiki-dev, --wiki-test, --en-20k PATH      the English graphs to score
#   --bert NAME                                 default: FacebookAI/xlm-roberta-base; at smoke, a tiny one
#   --tuned-layers N                            how many of its top layers to fine-tune (default: 6; at smoke, 1)
#   --precision NAME                            fp32 (the default); bf16 and int8 are faster on hardware that has them
set -euo pipefail

ALL_ROWS=({wiki,de,fr}-dev {wiki,de,fr}-test en-20k)
# shellcheck source=recipes/lib/recipe.sh
source "$(dirname "$0")/../lib/recipe.sh"
# shellcheck source=recipes/lib/ucca.sh
source "$ROOT/recipes/lib/ucca.sh"
# shellcheck source=recipes/lib/ucca_teacher.sh
source "$ROOT/recipes/lib/ucca_teacher.sh"
OWN_OPTIONS=(wiki-dev wiki-test en-20k bert tuned-layers precision)
parse_options "$@"

run_row() {
    local split=valid sample_split=
    [[ $1 == *-dev ]] || split="test"
    [[ $SCALE != smoke ]] || sample_split=$split
    train_teacher
    [[ $1 != fr-* ]] || tune_teacher_for_french
    case $1 in
    de-* | fr-*) evaluate_split "$1" "${1%-*}" "$split" ;;
    *) evaluate_english "$1" "$1" "$sample_split" ;;
    esac
}

PARSING=(--language en)
prepare_teacher
run_rows
for set in wiki-dev wiki-test en-20k; do DESCRIPTION+=${OPTION[$set]:+; $set ${OPTION[$set]}}; done
write_table "$ROOT/recipes/ucca/multilingual.json" "$DESCRIPTION"

#!/usr/bin/env bash
# Table 1 of Jiang et al. (2019): the moves that close the gaps in English Wiki's graphs.
#
#   --en SOURCE       the corpus (default: en-wiki; at paper scale, give the SemEval-2019 release)
#   --wiki-dev PATH   its dev graphs, if it has no dev split
set -euo pipefail

ALL_ROWS=(moves)
# shellcheck source=recipes/lib/recipe.sh
source "$(dirname "$0")/../lib/recipe.sh"
# shellcheck source=recipes/lib/ucca.sh
source "$ROOT/recipes/lib/ucca.sh"
OWN_OPTIONS=(en wiki-dev)
parse_options "$@"

case $SCALE in
smoke) corpus=${OPTION[en]:-sample-ucca-en} ;;
open) corpus=${OPTION[en]:-en-wiki} ;;
paper) corpus=${OPTION[en]-} ;;
esac
[[ -n $corpus ]] || fail "--scale paper needs --en, from the SemEval-2019 Task 1 release (docs/reproducing.md)"
english_set wiki-dev
command=(python3 "$ROOT/recipes/tools/ucca_moves.py" "$corpus" --dev "$GOLD" --scale "$SCALE" -o "$WORK/results")
if $DRY_RUN; then quoted "${command[@]}"; else "${command[@]}"; fi

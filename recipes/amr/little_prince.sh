#!/usr/bin/env bash
# The main job on The Little Prince: a baseline from scratch against pre-training with MTL fine-tuning.
#
#   --gold SOURCE       gold graphs (default: little-prince)
#   --gold-dev SOURCE   their dev split, if --gold has none
#   --gold-test SOURCE  their test split, if --gold has none
#   --mt SOURCE         translations to pre-train on (default: tatoeba-en-de; at paper scale, give WMT14)
#   --silver SOURCE     silver graphs to pre-train on (default: bamboo; at paper scale, give WMT14's)
set -euo pipefail

ALL_ROWS=(baseline mtl)
OWN_OPTIONS=(gold gold-dev gold-test mt silver)
# shellcheck source=recipes/lib/recipe.sh
source "$(dirname "$0")/../lib/recipe.sh"
# shellcheck source=recipes/lib/amr.sh
source "$ROOT/recipes/lib/amr.sh"
parse_options "$@"

case $SCALE in
smoke) defaults=(sample sample-german sample) ;;
open) defaults=(little-prince tatoeba-en-de bamboo) ;;
paper) defaults=(little-prince "" "") ;;
esac
gold=${OPTION[gold]:-${defaults[0]}} mt=${OPTION[mt]:-${defaults[1]}} silver=${OPTION[silver]:-${defaults[2]}}
[[ -n $mt && -n $silver ]] ||
    fail "--scale paper needs --mt parallel:EN,DE (WMT14, from statmt.org/wmt14) and --silver penman:FILE"

run_row() {
    if [[ $1 == baseline ]]; then
        train_on_gold baseline --fine-tuning vanilla "${BASELINE[@]}"
    else
        pretrain pretraining "$PRETRAINING_TURNS"
        train_on_gold mtl --fine-tuning mtl --finetune-from-model "$CHECKPOINT" --tasks "$FINE_TUNING_TURNS" \
            "${FINE_TUNING[@]}"
    fi
    evaluate "$1"
    export_model "$1"
}

amr_settings
corpora=(--task "amr=$gold" --task "mt=$mt" --task "silver=$silver")
description="gold $gold; translation $mt; silver $silver"
for split in dev test; do
    if [[ -n ${OPTION[gold-$split]} ]]; then
        corpora+=("--$split" "amr=${OPTION[gold-$split]}")
        description+="; $split ${OPTION[gold-$split]}"
    fi
done
prepare "${corpora[@]}"
run_rows
write_table "$ROOT/recipes/amr/little_prince.json" "$description"

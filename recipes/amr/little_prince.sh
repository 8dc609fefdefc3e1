#!/usr/bin/env bash
# The main job on The Little Prince: a baseline from scratch against pre-training, with vanilla and MTL fine-tuning.
#
#   --gold SOURCE       gold graphs (default: little-prince)
#   --gold-dev SOURCE   their dev split, if --gold has none
#   --gold-test SOURCE  their test split, if --gold has none
#   --mt SOURCE         translations to pre-train on (default: tatoeba-en-de; at paper scale, give WMT14)
#   --silver SOURCE     silver graphs to pre-train on (default: bamboo; at paper scale, give WMT14's)
#   --gpus N            at paper scale, the GPUs that share each batch (default: 1)
#   --precision NAME    fp32 or bf16 (default: fp32; at paper scale, bf16 if the GPUs have it)
set -euo pipefail

ALL_ROWS=(baseline vanilla mtl)
OWN_OPTIONS=(gold gold-dev gold-test mt silver gpus precision)
# shellcheck source=recipes/lib/recipe.sh
source "$(dirname "$0")/../lib/recipe.sh"
# shellcheck source=recipes/lib/amr.sh
source "$ROOT/recipes/lib/amr.sh"
# shellcheck source=recipes/lib/amr_settings.sh
source "$ROOT/recipes/lib/amr_settings.sh"
parse_options "$@"

turns=silver,mt
case $SCALE in
smoke) defaults=(sample sample-german sample) ;;
open) defaults=(little-prince tatoeba-en-de bamboo) turns=silver,silver,mt ;;
paper) defaults=(little-prince "" "") ;;
esac
gold=${OPTION[gold]:-${defaults[0]}} mt=${OPTION[mt]:-${defaults[1]}} silver=${OPTION[silver]:-${defaults[2]}}
[[ -n $mt && -n $silver ]] ||
    fail "--scale paper needs --mt parallel:EN,DE (WMT14, from statmt.org/wmt14) and --silver penman:FILE"

run_row() {
    if [[ $1 == baseline ]]; then
        from_scratch baseline
    else
        pretrain pretraining "$turns"
        fine_tune "$1" "$1"
    fi
    score valid
    record "$1" valid
    score test
    record "$1" test
    score test --no-wiki --metrics smatch
    record "$1" test-no-wiki
    score test --amr-evaluation --metrics smatch
    record "$1" test-amr-evaluation
    export_model "$1"
}

amr_settings
use_gold "$gold"
prepare data "${GOLD[@]}" --task "mt=$mt" --task "silver=$silver" "${SUBWORDS[@]}"
run_rows
write_table "$ROOT/recipes/amr/little_prince.json" "$DESCRIPTION; translation $mt; silver $silver"

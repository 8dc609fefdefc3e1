#!/usr/bin/env bash
# Not in the paper: `adapt` on 300 graphs of a new domain and of a new schema, with MTL and without.
#
#   --model NAME        the model to adapt, which must also write text (default: amr-en)
set -euo pipefail

ALL_ROWS=(bio-original bio-{vanilla,mtl}-{1..3} scout-original scout-{vanilla,mtl}-1)
OWN_OPTIONS=(model)
# shellcheck source=recipes/lib/recipe.sh
source "$(dirname "$0")/../lib/recipe.sh"
# shellcheck source=recipes/lib/amr.sh
source "$ROOT/recipes/lib/amr.sh"
parse_options "$@"

case $SCALE in
smoke) old=sample text=sample ;;
open) old=qald9 text=little-prince ;;
paper) fail "this recipe has no paper scale" ;;
esac
original=${OPTION[model]:-amr-en}

# scored ROW COLUMN GOLD  Parses with MODEL.
scored() {
    INPUTS=$STARTING stage "parse-$2" fairseq-amr parse "$3" --model "$MODEL" --beam 1 -o '{out}/parsed.amr'
    link "$STAGE/parsed.amr" "parses/adaptation-$1-$2.amr"
    stage "score-$2" fairseq-amr score "$3" "$STAGE/parsed.amr" --no-wiki --metrics smatch -o '{out}/scores.json'
    SCORES=$STAGE/scores.json record "$1" "$2"
}

run_row() {
    local domain method run graphs
    IFS=- read -r domain method run <<<"$1"
    [[ $SCALE != smoke ]] || domain=sample
    stage "graphs-$domain" python3 "$ROOT/recipes/tools/adaptation_graphs.py" "$domain" '{out}'
    graphs=$STAGE MODEL=$original CHECKPOINT=$STAGE/
    if [[ $method != original ]]; then
        INPUTS=$STARTING stage "adapt-$domain-$method" fairseq-amr adapt "$graphs/train.amr" --model "$original" \
            --fine-tuning "$method" --seed $((10#$SEED + run - 1)) --work '{out}/work' -o '{out}/model'
        MODEL=$STAGE/model CHECKPOINT=$STAGE/
        # adapt falls back on the original if it loses on dev, which would hide a difference between the methods.
        cmp -s {"$MODEL","$STAGE/work/tuned"}/weights.safetensors || MODEL=$STAGE/work/averaged
    fi
    scored "$1" new "$graphs/test.amr"
    scored "$1" old "$DATA/amr/test.amr"
    INPUTS=$STARTING stage text python3 "$ROOT/recipes/tools/text_bleu.py" "$DATA/text/valid.amr" "$MODEL" "$original" \
        -o '{out}/scores.json'
    SCORES=$STAGE/scores.json record "$1" bleu
}

reads "$original"
STARTING=$SOURCES
INPUTS=$STARTING stage kept-data fairseq-amr prepare --task "amr=$old" --task "text=$text" --tag text=amr \
    --vocab-from "$original" -o '{out}/data'
DATA=$STAGE/data
run_rows
write_table "$ROOT/recipes/amr/adaptation.json" "model $original; old domain $old; text $text"

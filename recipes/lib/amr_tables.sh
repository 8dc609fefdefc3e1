# shellcheck shell=bash
# What the tables of Xu et al. (2020) share: their corpora, their data and their models.

# shellcheck source=recipes/lib/recipe.sh
source "$(dirname "${BASH_SOURCE[0]}")/recipe.sh"
# shellcheck source=recipes/lib/amr.sh
source "$ROOT/recipes/lib/amr.sh"
# shellcheck source=recipes/lib/amr_settings.sh
source "$ROOT/recipes/lib/amr_settings.sh"
# shellcheck source=recipes/lib/amr_silver.sh
source "$ROOT/recipes/lib/amr_silver.sh"

OWN_OPTIONS+=(gold gold-dev gold-test wmt mt syntax silver gpus precision)
SHARED_USAGE="\
  --gold SOURCE       gold graphs (default: little-prince; at paper scale, give AMR 2.0 as ldc:FOLDER)
  --gold-dev, --gold-test SOURCE   their dev and test splits, if --gold has none
  --wmt FOLDER        the unpacked WMT14 downloads, for every corpus below that is not given
  --mt SOURCE         English-German translations (default: tatoeba-en-de)
  --syntax SOURCE     ready-made trees, in place of those labelled from the translations
  --silver SOURCE     ready-made silver graphs, in the same way
  --gpus N            at paper scale, the GPUs that share each batch (default: 1)
  --precision NAME    fp32 or bf16 (default: fp32; at paper scale, bf16 if the GPUs have it)
"
SMOKE_SHORTENING=4
OPEN_PRETRAINING_UPDATES=2000
declare -A CORPUS=()
# Each row's pre-training tasks and way of fine-tuning, by its number.
TABLE2_MODELS=("" none mt:{vanilla,mtl} syntax:{vanilla,mtl} silver:vanilla
    {"mt,syntax","mt,silver","syntax,silver","mt,syntax,silver"}:{vanilla,mtl})

# set_up CORPUS...  Finds the gold graphs and these corpora, before any training.
set_up() {
    local name names=(gold "$@")
    amr_settings
    # As in the paper, a row differs from the baseline in where it starts, and not in its schedule.
    [[ $SCALE != open ]] || FINE_TUNING=("${BASELINE[@]}")
    silver_settings
    for name in "${names[@]}"; do CORPUS[$name]=${OPTION[$name]:-$(default_corpus "$name")}; done
    [[ -n ${CORPUS[gold]} ]] || fail "--scale paper needs --gold ldc:FOLDER: AMR 2.0, from catalog.ldc.upenn.edu/LDC2017T10"
    use_gold "${CORPUS[gold]}"
    for name in "${names[@]:1}"; do
        [[ -n ${CORPUS[$name]} ]] ||
            fail "--scale paper needs --wmt FOLDER or --$name: WMT14, from statmt.org/wmt14/translation-task.html"
        DESCRIPTION+="; $name ${CORPUS[$name]}"
    done
    DESCRIPTION+="; syntax ${OPTION[syntax]:+ready-made, }"
    DESCRIPTION+="${OPTION[syntax]:-labelled by ${TREEBANKS[*]:+a span parser of }${TREEBANKS[*]:-Stanza}}"
    DESCRIPTION+="; silver ${OPTION[silver]:+ready-made, }${OPTION[silver]:-labelled by a baseline with its own subwords}"
    $DRY_RUN || check_corpora
}

check_corpora() {
    local source flags=()
    for source in "${GOLD_SOURCES[@]}" "${CORPUS[mt]}" "${CORPUS[mt-fr]-}" "${OPTION[syntax]}" "${OPTION[silver]}" \
        "${TREEBANKS[@]}"; do
        [[ -z $source ]] || flags+=("--source=$source")
    done
    [[ -n ${OPTION[gold-test]} ]] || flags+=("--scored=${CORPUS[gold]}")
    [[ -z ${OPTION[amr1]-} ]] || flags+=("--scored=${OPTION[amr1]}")
    [[ -z ${CORPUS[text]-} ]] || flags+=("--text=${CORPUS[text]}")
    python3 "$ROOT/recipes/tools/check_sources.py" "${flags[@]}"
}

default_corpus() {
    local -A smoke=([gold]=sample [mt]=sample-german [mt-fr]=sample-french [text]=sample-ucca-en)
    local -A open=([gold]=little-prince [mt]=tatoeba-en-de [mt-fr]=tatoeba-en-fr [text]=tatoeba-en-fr)
    local -A wmt=([mt]=wmt14-de [mt-fr]=wmt14-fr [text]=wmt14-news)
    if [[ -n ${OPTION[wmt]} && $1 != gold ]]; then
        echo "${wmt[$1]}:${OPTION[wmt]}"
    elif [[ $SCALE == smoke ]]; then
        echo "${smoke[$1]}"
    elif [[ $SCALE == open ]]; then
        echo "${open[$1]}"
    fi
}

# all_tasks [TRANSLATIONS TEXT_FOR_TREES TEXT_FOR_GRAPHS]  Sets DATA, with one set of subwords for every task.
all_tasks() {
    silver_trees "${2:-mt}"
    silver_graphs "${3:-mt}"
    prepare data "${GOLD[@]}" --task "mt=${CORPUS[${1:-mt}]}" --task "syntax=$TREES" --task "silver=$GRAPHS" \
        --filter mt "${SUBWORDS[@]}"
}

# pretrained TASKS FLAG...  Sets CHECKPOINT.
pretrained() {
    pretrain "pretraining-${1//,/-}" "$@"
}

# pretrained_and_tuned TASKS mtl|vanilla FLAG...  The flags are for fine-tuning.
pretrained_and_tuned() {
    pretrained "$1"
    fine_tune "$2-${1//,/-}" "${@:2}"
}

# pretrained_for ROW  The starting point of that row of Table 2, if it has one.
pretrained_for() {
    (($1 == 1)) || pretrained "${TABLE2_MODELS[$1]%:*}"
}

# tuned_for ROW  That row's training on the gold graphs, after pretrained_for.
tuned_for() {
    local tasks=${TABLE2_MODELS[$1]%:*} method=${TABLE2_MODELS[$1]#*:}
    if (($1 == 1)); then from_scratch baseline; else fine_tune "$method-${tasks//,/-}" "$method"; fi
}

# evaluate ROW
evaluate() {
    score valid --metrics smatch
    record "$1" valid
    evaluate_on_test "$1"
}

evaluate_on_test() {
    score test --metrics smatch
    record "$1" precision recall test
    score test --metrics smatch --amr-evaluation
    record "$1" amr-evaluation
    local table
    table=$(basename "$0" .sh)${RELEASE-}
    link "$PARSES" "parses/$table-$1.amr"
    link "$DATA/amr/test.amr" "parses/$table-gold.amr"
}

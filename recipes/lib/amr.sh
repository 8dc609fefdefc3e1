# shellcheck shell=bash
# The stages of the AMR recipes. Each leaves what later stages need in a variable.

declare -A CHECKSUM_OF=()

# Sets GPUS.
read_gpus() {
    GPUS=${OPTION[gpus]:-1}
    [[ -z ${OPTION[gpus]} || $SCALE == paper ]] || fail "--gpus applies only at --scale paper"
    [[ $GPUS =~ ^[1-9][0-9]?$ ]] || fail "--gpus is a number from 1 to 99, not $GPUS"
}

# reads SOURCE...  Sets SOURCES to their checksum. A large corpus is read only once.
reads() {
    local source
    SOURCES=
    for source; do
        [[ -n ${CHECKSUM_OF[$source]-} ]] || CHECKSUM_OF[$source]=$(source_checksum "$source")
        SOURCES+=${CHECKSUM_OF[$source]}
    done
}

# use_gold SOURCE  Sets GOLD to its flags for prepare, and GOLD_SOURCES and DESCRIPTION.
use_gold() {
    local split
    GOLD=(--task "amr=$1") GOLD_SOURCES=("$1") DESCRIPTION="gold $1"
    for split in dev test; do
        [[ -n ${OPTION[gold-$split]} ]] || continue
        GOLD+=("--$split" "amr=${OPTION[gold-$split]}") GOLD_SOURCES+=("${OPTION[gold-$split]}")
        DESCRIPTION+="; $split ${OPTION[gold-$split]}"
    done
    DESCRIPTION+=${OPTION[precision]:+; trained in ${OPTION[precision]}}
}

# prepare NAME FLAG...  Sets DATA.
prepare() {
    local word sources=()
    for word in "${@:2}"; do [[ $word != *=* ]] || sources+=("${word#*=}"); done
    reads "${sources[@]}"
    INPUTS=$SOURCES stage "$1" fairseq-amr prepare "${@:2}" -o '{out}/data'
    DATA=$STAGE/data
    [[ ! -d $DATA/amr || -f $DATA/amr/test.amr ]] || fail "the gold graphs have no test split; add --gold-test SOURCE"
}

# pretrain NAME TASKS FLAG...  Sets CHECKPOINT, and PRETRAINED_TASKS to TASKS.
pretrain() {
    stage "$1" fairseq-train "$DATA" "${PLUGIN[@]}" --task tagged_seq2seq --tasks "$2" \
        "${TRAINING[@]}" "${PRETRAINING[@]}" "${@:3}" --seed "$SEED" --save-dir '{out}'
    CHECKPOINT=$STAGE/checkpoint_best.pt PRETRAINED_TASKS=$2
}

# train_on_gold NAME FLAG...  Sets CHECKPOINT to the one with the best dev Smatch, and TRAINED to NAME.
train_on_gold() {
    stage "$1" fairseq-train "$DATA" "${PLUGIN[@]}" --task amr_mtl "${TRAINING[@]}" "${@:2}" \
        --best-checkpoint-metric smatch --maximize-best-checkpoint-metric --seed "$SEED" --save-dir '{out}'
    CHECKPOINT=$STAGE/checkpoint_best.pt TRAINED=$1
}

# from_scratch NAME FLAG...
from_scratch() {
    train_on_gold "$1" --fine-tuning vanilla "${BASELINE[@]}" "${@:2}"
}

# fine_tune NAME mtl|vanilla FLAG...  Starts from CHECKPOINT, which pretrain left.
fine_tune() {
    local TRAINING=("${TRAINING[@]}") FINE_TUNING=("${FINE_TUNING[@]}")
    [[ $2 == vanilla ]] || { stretch_for_mtl TRAINING && stretch_for_mtl FINE_TUNING; }
    train_on_gold "$1" --fine-tuning "$2" --finetune-from-model "$CHECKPOINT" --tasks "$FINE_TUNING_TURNS" \
        "${FINE_TUNING[@]}" "${@:3}"
}

# stretch_for_mtl ARRAY  Each kept task takes a turn, so MTL needs more updates to see as many gold batches.
# The flags of COUNTED_IN_GOLD_UPDATES grow by that share. Rounding up leaves the number of validations the same.
stretch_for_mtl() {
    local -n settings=$1
    local -A kept=()
    local task at gold_turns
    for task in ${PRETRAINED_TASKS//,/ }; do [[ $task == silver ]] || kept[$task]=1; done
    IFS=, read -ra gold_turns <<<"$FINE_TUNING_TURNS"
    for at in "${!settings[@]}"; do
        [[ " ${COUNTED_IN_GOLD_UPDATES[*]} " == *" ${settings[at]} "* ]] || continue
        ((settings[at + 1] += (settings[at + 1] * ${#kept[@]} + ${#gold_turns[@]} - 1) / ${#gold_turns[@]}))
    done
}

# score SPLIT FLAG...  Decodes SPLIT with CHECKPOINT, and sets PARSES and SCORES.
score() {
    stage "$TRAINED-generate-$1" fairseq-generate "$DATA" "${PLUGIN[@]}" --task amr_mtl \
        --path "$CHECKPOINT" --gen-subset "$1" "${GENERATION[@]}" --results-path '{out}'
    stage "$TRAINED-restore-$1" fairseq-amr restore "$STAGE/generate-$1.txt" --data "$DATA" --split "$1" \
        --wiki-dash -o "{out}/$1.amr"
    PARSES=$STAGE/$1.amr
    stage "$TRAINED-score-$1" fairseq-amr score "$DATA/amr/$1.amr" "$PARSES" "${@:2}" --json \
        -o '{out}/scores.json'
    SCORES=$STAGE/scores.json
}

# score_translations NAME  Translates mt's dev split with CHECKPOINT, and sets SCORES.
score_translations() {
    stage "$1-translate" fairseq-generate "$DATA" "${PLUGIN[@]}" --task tagged_seq2seq --target-task mt \
        --path "$CHECKPOINT" --gen-subset valid "${GENERATION[@]}" --results-path '{out}'
    stage "$1-bleu" python3 "$ROOT/recipes/tools/bleu.py" "$STAGE/generate-valid.txt" -o '{out}/scores.json'
    SCORES=$STAGE/scores.json
}

# score_parses dev|test  Parses that split of three gold tasks with MODEL, and records the row.
score_parses() {
    local task split=${1/dev/valid}
    for task in amr qald bio; do
        stage "parse-$task-$1" fairseq-amr parse --model "$MODEL" "$DATA/$task/$split.amr" -o '{out}/parsed.amr'
        stage "score-$task-$1" fairseq-amr score "$DATA/$task/$split.amr" "$STAGE/parsed.amr" --no-wiki \
            --metrics smatch --json -o '{out}/scores.json'
        SCORES=$STAGE/scores.json record "$1" "$task"
    done
}

# shellcheck shell=bash
# The stages of the UCCA recipes. Each leaves what later stages need in a variable.

# shellcheck source=recipes/lib/ucca_settings.sh
source "$ROOT/recipes/lib/ucca_settings.sh"

# A CoNLL-U file for each language, if the current model reads spaCy's tags.
declare -A TAGS=()
# Flags that the current model needs in `parse`.
PARSING=()

# prepare_languages INPUT LANGUAGE...  Sets DATA. Vectors are read only for an input that needs them.
prepare_languages() {
    local input=$1 language flags=() files=()
    for language in "${@:2}"; do
        flags+=(--task "$language=${CORPUS[$language]}")
        files+=("${CORPUS[$language]}")
        if [[ $input == frozen* || $input == finetuned* ]]; then
            vectors "$language"
            flags+=(--vectors "$language=$VECTORS")
            files+=("$VECTORS")
        fi
        [[ $language != en ]] || keep_out_english_sets
        [[ -z ${TAGS[$language]-} ]] || flags+=(--features "$language=${TAGS[$language]}")
    done
    prepare_ucca
}

# Adds to the caller's flags and files. These sets are scored apart, and named only to keep them out of training.
keep_out_english_sets() {
    local set
    for set in wiki-dev wiki-test en-20k; do
        english_set "$set"
        [[ -z $GOLD ]] || flags+=(--test "en=ucca:$GOLD")
        files+=("${OPTION[$set]-}")
    done
}

# Sets DATA, from the caller's flags and files.
prepare_ucca() {
    INPUTS=$(source_checksum "${files[@]}") stage ucca-data fairseq-amr prepare "${flags[@]}" --t-as-d -o '{out}/data'
    DATA=$STAGE/data
}

# vectors LANGUAGE [WORDS WIDTH]  Sets VECTORS.
vectors() {
    VECTORS=${OPTION[$1-vectors]-}
    if [[ -z $VECTORS && $SCALE == smoke ]]; then
        VECTORS=$ROOT/fairseq_amr/sample/ucca.vec
    elif [[ -z $VECTORS ]]; then
        with_spacy "vectors-$1" "$1" tools/spacy_vectors.py '{out}/vectors.vec.gz' "${@:2}"
        VECTORS=$STAGE/vectors.vec.gz
    fi
}

# with_spacy STAGE LANGUAGE SCRIPT ARGUMENT...  Runs SCRIPT in an environment that has the language's model.
with_spacy() {
    local model=${SPACY_MODEL[$2]}
    stage "spacy-$2" micromamba create --yes --prefix '{out}/env' --override-channels --channel conda-forge \
        "spacy-model-$model=3.8.0" click
    stage "$1" "$STAGE/env/bin/python" "$ROOT/recipes/$3" "$model" "${@:4}"
}

# tag_language LANGUAGE  Adds to TAGS, for every sentence that is trained on or scored.
tag_language() {
    local set sources=("${CORPUS[$1]}")
    if [[ $1 == en ]]; then
        for set in wiki-dev wiki-test en-20k; do
            english_set "$set"
            [[ -z $GOLD ]] || sources+=("ucca:$GOLD")
        done
    fi
    INPUTS=$(source_checksum "${sources[@]}") stage "tokens-$1" \
        python3 "$ROOT/recipes/tools/token_lists.py" '{out}/tokens.jsonl' "${sources[@]}"
    with_spacy "tags-$1" "$1" lib/spacy_tags.py "$STAGE/tokens.jsonl" '{out}/tags.conllu'
    TAGS[$1]=$STAGE/tags.conllu
}

# english_set wiki-dev|wiki-test|en-20k  Sets GOLD, which is empty if the set cannot be had.
english_set() {
    local archive=${FAIRSEQ_AMR_MIRROR-}/ucca/en-wiki.tar.xz
    GOLD=${OPTION[$1]-}
    if [[ -n $GOLD || $SCALE == smoke ]]; then
        return
    elif [[ $1 == en-20k ]]; then
        stage en-20k fairseq-amr fetch en-20k -o '{out}'
        GOLD=$STAGE/ucca/en-20k
    elif [[ $SCALE == open && -f $archive ]]; then
        stage "$1" tar -xJf "$archive" -C '{out}' "en-wiki/${1#wiki-}"
        GOLD=$STAGE/en-wiki/${1#wiki-}
    fi
}

# train_ucca LANGUAGE INPUT  Sets DATA and CHECKPOINT. The French model learns from all three languages.
train_ucca() {
    local language=$1 input=$2 languages=("$1") flags=() tagged
    TAGS=()
    [[ $language != fr ]] || languages=(en de fr) flags=(--language-embedding)
    # French has 15 training graphs. Without BERT, only tags carry over to it what the other languages teach.
    if [[ $SCALE == open && ($language == en || $language == fr && $input != bert) ]]; then
        for tagged in "${languages[@]}"; do tag_language "$tagged"; done
        flags+=(--token-features)
    fi
    prepare_languages "$input" "${languages[@]}"
    if [[ $input == bert ]]; then flags+=(--word-embeddings none); else flags+=(--word-embeddings "${input%-bert}"); fi
    if [[ $input == *bert ]]; then
        hub_model bert "$DEFAULT_BERT"
        flags+=(--bert "$HUB_MODEL" --bert-cache "$WORK/stages/bert-cache" "${WITH_BERT[@]}")
    fi
    stage "ucca-$language-$input" fairseq-train "$DATA" "${PLUGIN[@]}" --task ucca --language "$language" \
        "${TRAINING[@]}" "${flags[@]}" "${NETWORK[@]}" --seed "$SEED" --save-dir '{out}'
    CHECKPOINT=$STAGE/checkpoint_best.pt
    export_model "ucca-$language-$input"
}

# evaluate_split ROW LANGUAGE SPLIT
evaluate_split() {
    stage "ucca-generate-$3" fairseq-generate "$DATA" "${PLUGIN[@]}" --task ucca --language "$2" \
        --path "$CHECKPOINT" --gen-subset "$3" --max-tokens 2000 --num-workers 0 --results-path '{out}'
    stage "ucca-restore-$3" fairseq-amr restore "$STAGE/generate-$3.txt" --data "$DATA" --language "$2" \
        --split "$3" -o "{out}/$3.mrp"
    score_ucca "$1" "$DATA/$2/$3.mrp" "$STAGE/$3.mrp"
}

# evaluate_english ROW SET [SPLIT]  Where SET cannot be had, scores SPLIT of the data folder, or else nothing.
evaluate_english() {
    english_set "$2"
    if [[ -n $GOLD ]]; then
        stage "ucca-parse-$2" fairseq-amr parse --model "$MODEL" "$GOLD" ${TAGS[en]:+--features "${TAGS[en]}"} \
            "${PARSING[@]}" -o "{out}/$2.mrp"
        score_ucca "$1" "$GOLD" "$STAGE/$2.mrp"
    elif [[ -n ${3-} ]]; then
        evaluate_split "$1" en "$3"
    else
        ! $RUN_STAGES || echo "== $1: not scored, because there is no --$2" >&2
    fi
}

# score_ucca ROW GOLD PREDICTED
score_ucca() {
    stage ucca-score fairseq-amr score "$2" "$3" --t-as-d --json -o '{out}/scores.json'
    SCORES=$STAGE/scores.json record "$1" primary remote average
}

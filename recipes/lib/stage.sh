# shellcheck shell=bash
# A stage is one command with a folder of its own, named after a checksum of the command,
# the recipes' own files that it runs, and the release.
# Commands name the folders of the stages that they read, so a changed option gives new folders for exactly
# the stages that depend on it. Nothing is deleted, and recipes that need the same stage share it.

# While false, stages only work out their folders. That is how rows from earlier runs are found.
RUN_STAGES=true
declare -A VISITED=() SUFFIX_OF=() HELPER_SUM=()
VERSION=$(grep '^__version__' "$ROOT/fairseq_amr/version.py")

# stage NAME COMMAND...
# In the command, {out} stands for the stage's folder, which is left in STAGE.
# INPUTS may hold a checksum of files that the command reads and that no stage wrote.
stage() {
    local name=$1 word key command=()
    shift
    printf -v key '%s\n' "$WORK" "${INPUTS-}" "$@"
    [[ -n ${SUFFIX_OF[$key]-} ]] || find_suffix "$key" "$@"
    STAGE=$WORK/stages/$name-${SUFFIX_OF[$key]}
    if ! $RUN_STAGES || [[ -n ${VISITED[$STAGE]-} ]]; then return; fi
    VISITED[$STAGE]=1
    for word; do command+=("${word/#\{out\}/"$STAGE"}"); done
    if $DRY_RUN; then
        quoted "${command[@]}"
        add_to_totals "${command[@]}"
    elif [[ -e $STAGE/done ]]; then
        echo "== $name: already done, in $STAGE" >&2
    else
        mkdir -p "$STAGE"
        run_once "$name" "${command[@]}" 9>"$STAGE/lock"
    fi
}

# find_suffix KEY COMMAND...  The checksum does not depend on where WORK and the checkout are.
find_suffix() {
    local portable=("${@:2}") text sum word
    portable=("${portable[@]/"$WORK"\/stages\//work:}")
    printf -v text '\n%s' "${portable[@]/"$ROOT"\//}"
    for word in "${@:2}"; do
        [[ $word == "$ROOT"/recipes/tools/* || $word == "$ROOT"/recipes/lib/* ]] || continue
        [[ -n ${HELPER_SUM[$word]-} ]] || HELPER_SUM[$word]=$(with_imports "$word" | checksum)
        text+=${HELPER_SUM[$word]}
    done
    # A table has hundreds of stages, so this starts one process where `checksum` starts several.
    sum=$(cksum <<<"$VERSION${INPUTS-}$text")
    printf -v sum %08x "${sum%% *}"
    SUFFIX_OF[$1]=$sum
}

# with_imports FILE  Prints a helper, and the helpers that it imports, directly or not.
with_imports() {
    local files=("$1") at line file
    for ((at = 0; at < ${#files[@]}; at++)); do
        cat "${files[at]}"
        while read -r line; do
            [[ $line =~ ^(from|import)\ ([A-Za-z0-9_]+) ]] || continue
            for file in "$ROOT"/recipes/{tools,lib}/"${BASH_REMATCH[2]}.py"; do
                [[ ! -f $file || " ${files[*]} " == *" $file "* ]] || files+=("$file")
            done
        done <"${files[at]}"
    done
}

# Recipes may run side by side. The lock lasts while descriptor 9 is open.
run_once() {
    python3 "$ROOT/recipes/tools/lock.py" 9 "== $1: waiting for another run, which is in $STAGE"
    [[ -e $STAGE/done ]] || run_stage "$@"
}

run_stage() {
    local name=$1 started=$SECONDS commit
    shift
    echo "== $name" >&2
    quoted "$@" | tee "$STAGE/command" >&2
    commit=$(git -C "$ROOT" describe --always --dirty 2>/dev/null || echo unknown)
    if ! "$@" 2>&1 | tee -a "$STAGE/log" | progress_lines >&2; then
        tail -n 20 "$STAGE/log" >&2
        fail "stage $name failed; its log is $STAGE/log. The same command resumes from here."
    fi
    echo "$((SECONDS - started)) $commit" >"$STAGE/done.tmp"
    mv "$STAGE/done.tmp" "$STAGE/done"
}

# fairseq prints its whole configuration and model. Those stay in the log.
progress_lines() {
    grep --line-buffered -aE '\| (train_inner|valid|fairseq_amr[a-z_.0-9]*) \||left out|labelled [0-9]|^of [0-9]+ graphs' || true
}

quoted() {
    local word words=()
    for word; do
        [[ -n $word && $word != *[!A-Za-z0-9_./:=,+-]* ]] || word=${word@Q}
        words+=("$word")
    done
    echo "${words[*]}"
}

checksum() {
    printf '%08x' "$(cksum | cut -d ' ' -f 1)"
}

# A checksum of the files that these SOURCEs name. The catalogue's pinned corpora and stages' outputs need none.
# Nor does WMT14, a fixed release whose folder gains downloads as more tables are run.
source_checksum() {
    local source path paths
    for source; do
        [[ $source == sample* && ! -e $source ]] && source=$ROOT/fairseq_amr/sample
        [[ ${source,,} != wmt14-*:* ]] || continue
        # A reader's name is no path, though a folder may share it.
        [[ $source =~ ^[A-Za-z]+: ]] && source=${source#*:}
        IFS=':,' read -ra paths <<<"$source"
        for path in "${paths[@]/#\~/$HOME}"; do
            [[ $path != "$WORK"/stages/* ]] || continue
            if [[ -e $path ]]; then find -L "$path" -type f -exec cksum {} + | cut -d ' ' -f 1,2 | sort; fi
        done
    done | checksum
}

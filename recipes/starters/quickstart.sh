#!/usr/bin/env bash
# Adapts amr-en to the bundled sample with MTL, scores it before and after, and draws its graphs.
#
#   quickstart.sh [FOLDER]    writes to FOLDER (default: work/quickstart)
set -euo pipefail

work=${1:-work/quickstart}
case $work in -*) sed -n '2,4s/^# \{0,1\}//p' "$0" && exit ;; esac
plugin=(--user-dir "$(fairseq-amr user-dir)" --task amr_mtl --num-workers 0)
mkdir -p "$work"
cd "$work"
# fairseq prints its whole configuration and model, so its output goes to a log.
trap '[[ $BASH_COMMAND != fairseq-[tg]* ]] || tail -n 20 fairseq.log >&2' ERR
PS4=$'\n$ '
set -x

fairseq-amr prepare --task amr=sample --vocab-from amr-en -o data
fairseq-amr parse data/amr/test.amr --no-copying --no-checks -o before.amr

fairseq-train data "${plugin[@]}" --finetune-from-model amr-en --arch amr_pretrained \
    --criterion cross_entropy --optimizer amr_fused_adam --lr 2e-5 --max-tokens 500 --max-update 24 \
    --disable-validation --save-interval 1000 --no-epoch-checkpoints --no-save-optimizer-state --save-dir tuned &>fairseq.log
fairseq-generate data "${plugin[@]}" --path tuned/checkpoint_last.pt --results-path . &>>fairseq.log
fairseq-amr restore generate-test.txt --data data --split test -o after.amr

fairseq-amr compare data/amr/test.amr before.amr after.amr --no-wiki
fairseq-amr draw after.amr --gold data/amr/test.amr -o graphs.html
fairseq-amr export tuned/checkpoint_last.pt -o model

{ set +x; } 2>/dev/null
printf '\nA is amr-en, and B the adapted model, which is in %s/model.\n' "$work"
printf 'Open %s/graphs.html to see its graphs beside the gold ones.\n' "$work"

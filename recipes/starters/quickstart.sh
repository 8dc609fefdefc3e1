#!/usr/bin/env bash
# Adapts amr-en to the bundled sample, scores it before and after, and draws its graphs.
#
#   quickstart.sh [FOLDER]    writes to FOLDER (default: work/quickstart)
set -euo pipefail

work=${1:-work/quickstart}
case $work in -*) sed -n '2,4s/^# \{0,1\}//p' "$0" && exit ;; esac
mkdir -p "$work"
cd "$work"

fairseq-amr adapt sample --work adapt -o model
fairseq-amr parse adapt/data/amr/test.amr --model model -o after.amr
fairseq-amr draw after.amr --gold adapt/data/amr/test.amr -o graphs.html
printf '\nThe model is in %s/model. Open %s/graphs.html to see its graphs beside the gold ones.\n' "$work" "$work"

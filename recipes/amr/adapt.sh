#!/usr/bin/env bash
# Adapts a model to your graphs: `fairseq-amr adapt`, from a checkout, with work/models/adapted as its output.
#
#   adapt.sh GRAPHS [-o DIR] [OPTION...]
set -euo pipefail

PATH+=:$(dirname "$0")/../../.venv/bin
command -v fairseq-amr >/dev/null || { echo "adapt.sh: error: fairseq-amr is not installed; run make install" >&2 && exit 1; }
exec fairseq-amr adapt -o work/models/adapted "$@"

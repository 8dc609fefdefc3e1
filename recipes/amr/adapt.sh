#!/usr/bin/env bash
# Adapts a model to your graphs: `fairseq-amr adapt`, from a checkout, with work/models/adapted as its output.
#
#   adapt.sh GRAPHS [-o DIR] [OPTION...]
set -euo pipefail

# shellcheck source=recipes/lib/options.sh
source "$(dirname "$0")/../lib/options.sh"
command -v fairseq-amr >/dev/null || fail "fairseq-amr is not installed; run make install"
exec fairseq-amr adapt -o work/models/adapted "$@"

#!/usr/bin/env bash
# The German starter model. It leaves the model in WORK/models/ucca-de.
# The three UCCA starters have the same weights, so with the same options they are trained once.
#
set -euo pipefail

ALL_ROWS=(de-dev de-test)
# shellcheck source=recipes/lib/ucca_starters.sh
source "$(dirname "$0")/../lib/ucca_starters.sh"
parse_options "$@"
build_starter de

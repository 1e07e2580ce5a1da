#!/usr/bin/env bash
# Runs `slicewise check` with the action's inputs, which are split but never evaluated.
set -euo pipefail

read -ra flags <<<"${INPUT_ARGS//$'\n'/ }"
mapfile -t paths < <(grep . <<<"$INPUT_PATHS")

if [[ -n $INPUT_SARIF_FILE ]]; then
  # Findings fail the step only after the second run has annotated them.
  slicewise check --format sarif --output "$INPUT_SARIF_FILE" "${flags[@]}" -- "${paths[@]}" ||
    (($? == 1)) || exit 2
fi
exec slicewise check --format github "${flags[@]}" -- "${paths[@]}"

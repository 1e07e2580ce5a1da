#!/usr/bin/env bash
# Builds the packages, and tests them and the CI integrations. Arguments go to `unittest discover`.
# With SLICEWISE_PACKAGES set to an output folder of scripts/package, it tests those packages.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"

require_packages bubblewrap git curl pre-commit man-db bash-completion zsh fish python3-pexpect python3-yaml \
  libgtest-dev libgmock-dev
reconfigure=yes build_targets slicewise toy-plugin

actionlint=${XDG_CACHE_HOME:-$HOME/.cache}/slicewise/actionlint
PATH="$PATH:$actionlint/bin"
if ! command -v actionlint >/dev/null && command -v micromamba >/dev/null; then
  echo "slicewise: installing actionlint into $actionlint" >&2
  micromamba create --yes --quiet --prefix "$actionlint" --override-channels --channel conda-forge actionlint </dev/null
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
if [[ -z ${SLICEWISE_PACKAGES:-} ]]; then
  export SLICEWISE_PACKAGES="$scratch/packages"
  "$root/scripts/package" --fast --output "$SLICEWISE_PACKAGES"
fi
# Debian's Python, which has the modules that were installed above.
TMPDIR=$scratch /usr/bin/python3 -B -m unittest discover --verbose \
  --start-directory "$root/tests/packages" "$@"

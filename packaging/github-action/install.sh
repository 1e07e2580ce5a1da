#!/usr/bin/env bash
# Unpacks the action's tarball, and puts its programs on the PATH of later steps.
set -euo pipefail

# No message repeats an input, which could hold a workflow command.
fail() {
  echo "::error title=slicewise::$1"
  exit 2
}

if [[ -z $INPUT_TARBALL ]]; then
  command -v slicewise >/dev/null || fail "slicewise is not on PATH. Set the input 'tarball'."
  exit 0
fi

folder=$(mktemp -d "$RUNNER_TEMP/slicewise.XXXXXX")
tarball=$INPUT_TARBALL
if [[ $tarball =~ ^https?:// ]]; then
  [[ -n $INPUT_SHA256 ]] || fail "The input 'sha256' is required when 'tarball' is a URL."
  tarball="$folder/download.tar.gz"
  curl --fail --silent --show-error --location --globoff --retry 3 --output "$tarball" --url "$INPUT_TARBALL" ||
    fail "The input 'tarball' could not be downloaded."
fi
[[ -f $tarball ]] || fail "The input 'tarball' is neither a file nor an HTTP URL."

if [[ -n $INPUT_SHA256 ]]; then
  read -r actual _ < <(sha256sum <"$tarball")
  [[ $actual == "${INPUT_SHA256,,}" ]] || fail "The tarball's SHA-256 is $actual, which differs from the input 'sha256'."
fi
tar --extract --gzip --directory "$folder" --strip-components 1 <"$tarball" ||
  fail "The input 'tarball' is not a .tar.gz file."
"$folder/bin/slicewise" --version || fail "The tarball holds no bin/slicewise that runs on this machine."
echo "$folder/bin" >>"$GITHUB_PATH"

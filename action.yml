name: slicewise
description: Check the slices of MLIR files, and annotate the pull request.

inputs:
  tarball:
    description: The URL or path of a slicewise tarball. Without it, the slicewise on PATH is used.
    default: ""
  sha256:
    description: The tarball's SHA-256. Required with a URL.
    default: ""
  paths:
    description: The files and folders to check, one on each line.
    default: .
  args:
    description: More flags for `slicewise check`, separated by white space. Quotes have no meaning.
    default: ""
  sarif-file:
    description: Also write a SARIF report to this file.
    default: ""

# Inputs reach the scripts as environment variables, never as text of a script.
runs:
  using: composite
  steps:
    - name: Install slicewise
      shell: bash
      run: '"$GITHUB_ACTION_PATH/packaging/github-action/install.sh"'
      env:
        INPUT_TARBALL: ${{ inputs.tarball }}
        INPUT_SHA256: ${{ inputs.sha256 }}
    - name: Run slicewise check
      shell: bash
      run: '"$GITHUB_ACTION_PATH/packaging/github-action/check.sh"'
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}

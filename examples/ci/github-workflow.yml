# Copy to .github/workflows/slicewise.yml, and fill in the words in capitals.
name: slicewise
on: pull_request
permissions:
  contents: read
jobs:
  slicewise:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: OWNER/slicewise@REVISION
        with:
          tarball: TARBALL_URL
          sha256: TARBALL_SHA256

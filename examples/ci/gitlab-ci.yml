# Add to .gitlab-ci.yml, and fill in the two variables.
# The job has no `rules`: one that matched a merge request could start a second
# pipeline without your other jobs, and the merge request would show only that.
slicewise:
  image: buildpack-deps:bookworm-scm # Debian 12 with curl and git
  variables:
    SLICEWISE_URL: TARBALL_URL
    SLICEWISE_SHA256: TARBALL_SHA256
  script:
    - folder=$(mktemp -d)
    - curl --fail --silent --show-error --location --output "$folder/download.tar.gz" "$SLICEWISE_URL"
    - echo "$SLICEWISE_SHA256  $folder/download.tar.gz" | sha256sum --check
    - tar --extract --file "$folder/download.tar.gz" --directory "$folder" --strip-components 1
    - export PATH="$folder/bin:$PATH"
    - slicewise check --format gitlab --output code-quality.json --exit-zero
    - slicewise check
  artifacts:
    reports:
      codequality: code-quality.json

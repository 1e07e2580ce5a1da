# Add to .gitlab-ci.yml, and fill in the two variables.
slicewise:
  image: buildpack-deps:bookworm-scm # Debian 12 with curl and git
  variables:
    SLICEWISE_URL: TARBALL_URL
    SLICEWISE_SHA256: TARBALL_SHA256
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    # A merge request's report is compared with that of its target branch.
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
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

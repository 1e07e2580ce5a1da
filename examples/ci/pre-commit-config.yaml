# Copy to .pre-commit-config.yaml, and fill in the words in capitals.
repos:
  - repo: REPOSITORY_URL
    rev: REVISION
    hooks:
      - id: slicewise # or slicewise-fix

# Both hooks run the slicewise on PATH. They are serial because it runs its own workers.
# `--` keeps a file name from being read as a flag.
- id: slicewise
  name: slicewise
  description: Check the slices of MLIR files.
  entry: slicewise check --force-exclude
  args: [--]
  language: system
  files: \.mlir(bc)?$
  require_serial: true

- id: slicewise-fix
  name: slicewise --fix
  description: Apply the safe fixes to MLIR files, and report what remains.
  entry: slicewise check --force-exclude --fix
  args: [--]
  language: system
  files: \.mlir(bc)?$
  require_serial: true

# shellcheck shell=bash
# What the scripts for the VS Code extension and the editor tests share.
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

extension="$root/vscode-extension"
# Where scripts/install-editors puts code-server, Neovim and a Node.js.
export SLICEWISE_EDITORS=${SLICEWISE_EDITORS:-${XDG_CACHE_HOME:-$HOME/.cache}/slicewise/editors}

has_node() {
  command -v npm >/dev/null && node -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)' 2>/dev/null
}
has_node || PATH="$SLICEWISE_EDITORS/bin:$PATH"

# missing_tools NAME... prints those of node, chromium-headless-shell, code-server and nvim that are not installed.
missing_tools() {
  local tool missing=()
  for tool in "$@"; do
    case $tool in
      node) has_node ;;
      chromium-headless-shell) command -v "$tool" >/dev/null ;;
      *) [[ -x $SLICEWISE_EDITORS/bin/$tool ]] ;;
    esac || missing+=("$tool")
  done
  echo "${missing[*]}"
}

# Installs the extension's npm packages, unless those of this lock file are in place.
require_node_modules() {
  if ! has_node; then
    echo "slicewise: the VS Code extension needs Node.js 20 or later, with npm." \
      "Put one on PATH, or run scripts/install-editors." >&2
    return 2
  fi
  local installed="$extension/node_modules/.installed-lock.json"
  cmp -s "$extension/package-lock.json" "$installed" && return
  echo "slicewise: installing the npm packages of vscode-extension" >&2
  (cd "$extension" && npm ci --no-audit --no-fund </dev/null >&2) && cp "$extension/package-lock.json" "$installed"
}

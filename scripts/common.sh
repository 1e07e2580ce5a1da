# shellcheck shell=bash
# What the scripts share. Everything here writes
# to standard error, which leaves standard output to the program.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build="$root/build"

library_packages=(nlohmann-json3-dev libcereal-dev libcli11-dev libdtl-dev libpugixml-dev libboost-context-dev libz3-dev
  libzip-dev libmimalloc-dev)
build_packages=(cmake ninja-build ccache clang-22 lld-22 llvm-22-dev libmlir-22-dev
  mlir-22-tools "${library_packages[@]}")
# shellcheck disable=SC2034
sanitizer_packages=(libclang-rt-22-dev libgtest-dev libgmock-dev python3)

has_apt() { command -v apt-get >/dev/null && command -v dpkg-query >/dev/null; }

# in_turn LOCK COMMAND... waits until no other script holds that lock, since .ci/run starts several at once.
in_turn() {
  mkdir -p "$build"
  (flock 9 && "${@:2}") 9>"$build/.$1.lock"
}

install_packages() {
  local sudo=()
  ((EUID == 0)) || sudo=(sudo)
  "${sudo[@]}" apt-get update -qq &&
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

# require_packages NAME... installs those of the Debian packages that are missing.
require_packages() {
  has_apt || return 0
  local package known missing=()
  known=$(dpkg-query -W -f='[${Package} ${db:Status-Status}]' "$@" 2>/dev/null) || true
  for package in "$@"; do
    [[ $known == *"[$package installed]"* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "slicewise: installing ${missing[*]}" >&2
  in_turn apt install_packages "${missing[@]}" </dev/null >&2
}

explain_requirements() {
  cat >&2 <<EOF
slicewise: the build could not be configured. It needs CMake 3.25, Ninja, a C++20
compiler, nlohmann_json, cereal, CLI11, dtl, pugixml, Boost.Context, Z3, libzip,
mimalloc 2, and LLVM and MLIR 22 as shared libraries.
On Debian these are: ${build_packages[*]}
To use an MLIR 22 of your own, set MLIR_DIR to its lib/cmake/mlir folder.
EOF
}

configure() {
  local options=(--preset release)
  command -v clang++-22 >/dev/null ||
    options=(-B "$build" -G Ninja -DCMAKE_BUILD_TYPE=Release)
  [[ -z ${MLIR_DIR:-} ]] || options+=("-DMLIR_DIR=$MLIR_DIR")
  [[ -z ${CI:-} ]] || options+=(-DSLICEWISE_WERROR=ON)
  cmake -S "$root" "${options[@]}" >&2 || {
    explain_requirements
    return 2
  }
}

# build_targets NAME... installs, configures and builds, silently if all is up to date.
build_targets() {
  local packages=("${build_packages[@]}")
  [[ -z ${MLIR_DIR:-} ]] || packages=(cmake ninja-build "${library_packages[@]}")
  require_packages "${packages[@]}" || return
  if [[ ! -f $build/build.ninja || -n ${reconfigure:-} ]]; then
    in_turn cmake configure || return
  fi
  [[ -f $build/.ninja_log ]] || echo "slicewise: the first build takes about 6 minutes on 2 cores." >&2
  in_turn cmake cmake --build "$build" --target "$@" </dev/null |
    sed -u '/^ninja: no work to do/d; /Re-checking globbed/d' >&2
}

# Sourced by the other scripts. Each function installs only what is missing.

cd "$(dirname "${BASH_SOURCE[0]}")/.."
export PATH="$PWD/.venv/bin:$PWD/.tools/lua-language-server/bin:$PATH"

install_packages() {
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ! command -v apt-get >/dev/null; then
    echo "note: no apt-get here; going on as if the counterparts of these were installed: ${missing[*]}" >&2
    return 0
  fi
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}"
}

install_generator() {
  # The copy says which dependencies the environment was made for.
  cmp -s pyproject.toml .venv/installed.toml && return 0
  [[ -x .venv/bin/pip ]] || python3 -m venv .venv
  .venv/bin/pip install --quiet --disable-pip-version-check --editable '.[dev]'
  cp pyproject.toml .venv/installed.toml
}

install_language_server() {
  command -v lua-language-server >/dev/null && return 0
  command -v micromamba >/dev/null || return 0 # Debian has neither; scripts/check says what follows from that
  micromamba create --quiet --yes --prefix "$PWD/.tools/lua-language-server" -c conda-forge lua-language-server=3.17
}

install_for_samples() {
  install_packages python3 python3-venv g++ make cmake pkg-config lua5.3 liblua5.3-dev libjsoncpp-dev
  install_generator
}

install_for_tests() {
  install_for_samples
  # liblua5.3-dev also holds the Lua that is compiled as C++.
  install_packages git clang llvm libclang-rt-dev mold ninja-build chromium libgtest-dev swig \
    lua5.1 liblua5.1-0-dev lua5.4 liblua5.4-dev luajit libluajit-5.1-dev \
    libtinyxml2-dev libpugixml-dev libbox2d-dev libimgui-dev libstb-dev libbullet-dev libglm-dev libsdl2-dev
  install_language_server
  # Where Python is told to write no bytecode, compiling the generator would take half of each of its many runs.
  python -m compileall -q generator
}

# No distribution has Lua for the other targets, so it is compiled from the crate that holds its sources.
install_lua_sources() {
  local folder=.tools/lua-sources
  [[ -d $folder/vendor/lua-src ]] && return 0
  PATH="$PATH:$HOME/.cargo/bin"
  command -v cargo >/dev/null || install_packages cargo-web
  mkdir -p $folder/src
  touch $folder/src/lib.rs
  printf '%s\n' '[package]' 'name = "lua-sources"' 'version = "0.0.0"' 'edition = "2021"' '[workspace]' \
    '[dependencies]' 'lua-src = "551"' >$folder/Cargo.toml
  (cd $folder && cargo vendor --quiet >/dev/null)
}

install_windows_python() {
  local folder="$PWD/.tools/windows-python" dependencies
  cmp -s pyproject.toml "$folder/installed.toml" && return 0
  rm -rf "$folder"
  micromamba create --quiet --yes --prefix "$folder" --platform win-64 -c conda-forge python=3.12
  mapfile -t dependencies < <(python -c \
    'import tomllib; print(*tomllib.load(open("pyproject.toml", "rb"))["project"]["dependencies"], sep="\n")')
  pip install --quiet --disable-pip-version-check --target "$folder/Lib/site-packages" \
    --platform win_amd64 --python-version 3.12 --only-binary=:all: "${dependencies[@]}"
  cp pyproject.toml "$folder/installed.toml"
}

install_for_platforms() {
  install_for_tests
  # g++-multilib, without the version, would conflict with the compiler for aarch64.
  install_packages g++-mingw-w64-x86-64-posix wine wine64 "g++-$(g++ -dumpversion)-multilib" \
    g++-aarch64-linux-gnu qemu-user libc++-dev libc++abi-dev emscripten
  install_lua_sources
  install_windows_python
}

# shellcheck shell=bash
# Installs what is missing from the system's packages. The other scripts source this.

has() { command -v "$1" >/dev/null; }

# install_package WHAT APT DNF PACMAN APK BREW: each argument is that manager's package names.
# shellcheck disable=SC2086 # The names are meant to be split.
install_package() {
  local sudo=
  if [[ $(id -u) != 0 ]]; then sudo=sudo; fi
  echo "Installing $1 from the system's packages." >&2
  if has apt-get; then
    $sudo apt-get update -qq && $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $2
  elif has dnf; then
    $sudo dnf install -y $3
  elif has pacman; then
    $sudo pacman -S --needed --noconfirm $4
  elif has apk; then
    $sudo apk add $5
  elif has brew; then
    brew install $6
  else
    false
  fi >&2 || {
    echo "Could not install $1. Install it yourself, and run this again." >&2
    exit 1
  }
}

# The cxx crate, through which Chromium calls the core, compiles one C++ file.
need_compiler() { has c++ || install_package "a C++ compiler" g++ gcc-c++ gcc g++ gcc; }

# need_browser ACE: only a browser that is missing is installed, not one that is broken.
need_browser() {
  local report
  report=$("$1" doctor 2>&1) && return
  if [[ $report != *"found no Chrome"* ]]; then
    echo "$report" >&2
    exit 1
  fi
  local debian="chromium fonts-liberation"
  # Ubuntu has Chromium only as a snap, under another name.
  if grep -qs '^ID=ubuntu' /etc/os-release; then debian=chromium-browser; fi
  install_package "a browser" "$debian" chromium chromium "chromium font-liberation" google-chrome
}

# The tests of shared tabs work Debian's `chromium` on a virtual screen.
need_desktop() {
  has chromium && has Xvfb && has openbox && has xdotool && has faketime && return
  install_package "a virtual screen" "--no-install-recommends chromium xvfb openbox xdotool faketime" \
    "chromium xorg-x11-server-Xvfb openbox xdotool libfaketime" "chromium xorg-server-xvfb openbox xdotool libfaketime" \
    "chromium xvfb openbox xdotool libfaketime" ""
}

# Runs a cargo command that builds ace, and prints its path.
build_ace() {
  cargo "$@" --locked --message-format json-render-diagnostics |
    sed -n 's/.*"executable":"\([^"]*\/ace\)".*/\1/p'
}

# Installs the pinned Python libraries and linters, and prints their environment's folder.
python_tools() {
  local tools=${XDG_CACHE_HOME:-$HOME/.cache}/ace/python
  [[ -x $tools/bin/pip ]] || python3 -m venv "$tools"
  "$tools/bin/pip" install --quiet --disable-pip-version-check \
    --requirement client/python/requirements-test.txt >&2 && echo "$tools"
}

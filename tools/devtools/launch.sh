# Sourced by the commands in tools/, after they set $tools to that folder.

# Runs the module devtools.$1 with the remaining arguments.
devtool() {
  if ! command -v python3 >/dev/null; then
    echo "gyre: python3 is needed: install it with your package manager (apt install python3)" >&2
    return 1
  fi
  module=$1
  shift
  PYTHONPATH="$tools" python3 -B -m "devtools.$module" "$@"
}

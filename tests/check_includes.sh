#!/usr/bin/env bash
# Includes point one way, and the game reaches nothing outside itself.
set -euo pipefail
cd "$(dirname "$0")/.."

status=0

refuse() {
    local why=$1 found=$2
    [[ -n $found ]] || return 0
    printf '%s\n' "${found//$'\n'/  <- $why$'\n'}  <- $why" >&2
    status=1
}

# The folder, then every layer that it may include.
layer() {
    local folder=$1 IFS='|'
    shift
    refuse "$folder may include only $*" "$(grep -rn --include='*.[ch]' '#include "' "$folder" | grep -Ev "#include \"($*)/" || true)"
}

layer server/base base
layer server/config base config
layer server/content base content
layer server/game base content game
layer db base db
layer server/save base content game db save
layer protocol base content game protocol
layer server/net base config content game db save protocol net
layer server/daemon base config content game db save protocol net daemon
layer server/tools base config content game db save protocol net tools

refuse "the game has no file, clock, thread, socket or log" \
    "$(grep -rnE '#include ("base/(files|log|thread)\.h"|<)' server/game | grep -Ev '<(assert|ctype|float|inttypes|math|string|lua|lauxlib|lualib)\.h>' || true)"

exit "$status"

#!/bin/bash
# The library on 64-bit Arm Linux, under qemu. For root on Debian 12, x86-64.
#
#   python3 run.py arm setup               once
#   python3 run.py arm test [ARGUMENTS]    the exactness tests, or those that are named
#   python3 run.py arm python [ARGUMENTS]
#
# All is kept in the folder NEARFIELD_PORTS.
set -euo pipefail
base=${NEARFIELD_PORTS:-$HOME/.cache/nearfield-ports}/arm
exactness=(tests/core/test_vectors.py tests/core/cluster/test_routes.py
    tests/core/neighbors/test_search.py tests/core/tuning/test_learned_distance.py)

arm_python() {
    PYTHONPATH=$base/site:$PWD/core:$PWD/resources NUMBA_CACHE_DIR=$base/cache \
        qemu-aarch64-static -cpu neoverse-n1 -L "$base/root" "$base/root/usr/bin/python3.11" "$@"
}

# apt gets a state of its own, so that this machine's packages stay as they are.
arm_apt() {
    apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures::=arm64 -o Dir::Cache="$base" \
        -o Dir::State::lists="$base/lists" -o Dir::State::status="$base/status" "$@"
}

case ${1:-} in
setup)
    apt-get -qq update
    apt-get -qq -o DPkg::Lock::Timeout=300 install -y --no-install-recommends \
        qemu-user-static >/dev/null
    rm -rf "$base/site"
    mkdir -p "$base"/{lists/partial,archives/partial,root}
    : >"$base/status"
    arm_apt update
    arm_apt install -y --download-only --no-install-recommends python3.11 libstdc++6
    for package in "$base"/archives/*.deb; do dpkg -x "$package" "$base/root"; done
    python3 -m pip install -q --target "$base/site" --python-version 3.11 --only-binary :all: \
        --platform=manylinux{2014,_2_{17,24,26,27,28,34}}_aarch64 hypothesis pytest scikit-learn \
        pandas -r <(python3 desktop/packaging/ports/requirements.py | grep -viE 'pyside|qt')
    ;;
test)
    shift
    [ $# -gt 0 ] || set -- "${exactness[@]}"
    arm_python -m pytest -W "ignore:Unknown config option" "$@"
    ;;
python) arm_python "${@:2}" ;;
*) sed -n '2,/^set/s/^# \?//p' "$0" && exit 2 ;;
esac

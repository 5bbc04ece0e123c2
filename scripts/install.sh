# Sourced by scripts/serve and scripts/test: `install EXTRA` makes .venv and puts digitpad in it.

root=$(cd "$(dirname "$0")/.." && pwd)
venv=$root/.venv
recent='import sys; sys.exit(sys.version_info < (3, 14))'

find_python() {
    # 3.14 comes first for ONNX Runtime, without which the tests of the export are skipped.
    for python in ${PYTHON:-} python3.14 python3 python3.15 python; do
        if "$python" -c "$recent" 2>/dev/null; then
            return
        fi
    done
    echo "digitpad needs Python 3.14 or newer: install it, or name it in PYTHON" >&2
    exit 1
}

install() {
    if ! "$venv/bin/python" -c "import pip; $recent" 2>/dev/null; then
        find_python
        "$python" -m venv --clear "$venv" >&2 || {
            echo "could not make $venv (Debian and Ubuntu need the python3-venv package)" >&2
            exit 1
        }
    fi
    # The stamp lets later starts skip pip, and so work offline.
    wanted=$(echo "$root" | cat - "$root/pyproject.toml" "$root/constraints.txt" | cksum)
    stamp=$venv/installed-$1
    if [ "$(cat "$stamp" 2>/dev/null)" != "$wanted" ]; then
        echo "Installing digitpad into $venv" >&2
        (cd "$root" && "$venv/bin/python" -m pip install --quiet --disable-pip-version-check \
            --constraint constraints.txt --editable ".[$1]" >&2)
        echo "$wanted" >"$stamp"
    fi
}

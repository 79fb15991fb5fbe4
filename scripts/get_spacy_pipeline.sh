#!/usr/bin/env bash
# Install en_core_web_sm for the given Python: from conda-forge if micromamba is at hand, as GitHub
# may be out of reach, and otherwise with spaCy's own download.
set -euo pipefail
python=$1
"$python" -c "import en_core_web_sm" 2>/dev/null && exit

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
if command -v micromamba >/dev/null &&
  micromamba create -q -y --no-deps -p "$work/env" -c conda-forge "spacy-model-en_core_web_sm=3.8"; then
  packages=$("$python" -c "import sysconfig; print(sysconfig.get_path('purelib'))")
  cp -RL "$work"/env/en_core_web_sm* "$packages"
else
  "$python" -m spacy download en_core_web_sm ||
    echo "Could not get en_core_web_sm; the toolkit's tests need it." >&2
fi

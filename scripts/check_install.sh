#!/usr/bin/env bash
# Install a wheel, then the git URL, with core dependencies only, and run each outside the checkout.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
python="$checkout/.venv/bin/python"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

mkdir -p documents/papers
cp -r "$checkout/examples" .
cp "$checkout"/tests/fixtures/pdf/{latex,groff}.pdf documents/papers
"$python" - "$checkout/examples/work-orders.csv" <<'PYTHON'
import sys, docx, pandas
pandas.read_csv(sys.argv[1]).to_excel("documents/orders.xlsx", index=False)
report = docx.Document()
report.add_paragraph("The gear coupling was realigned.")
report.save("documents/report.docx")
PYTHON

check() {
  env/bin/keyspan extract documents --on-error stop -o found.csv
  env/bin/keyspan extract documents --on-error stop -o found.html
  for phrase in "acoustic emission" "ionic liquid" "cab heater" "gear coupling"; do
    grep -qi "$phrase" found.csv || { echo "$1: no '$phrase' in the output" >&2; exit 1; }
  done
  # The README's first screen.
  sed -n '/^```sh/,/^```$/{/^keyspan/p;/^```$/q}' "$checkout/README.md" |
    PATH="$work/env/bin:$PATH" bash -e >/dev/null
  sed -n '/^```python/,/^```$/{/^```$/q;/^```/!p}' "$checkout/README.md" | env/bin/python | grep -q pump
  echo "$1: works"
}

"$python" -m venv env
env/bin/pip wheel --quiet --no-deps --wheel-dir wheels "$checkout"
env/bin/pip install --quiet wheels/keyspan-*.whl
check "wheel"
env/bin/pip install --quiet --force-reinstall --no-deps "git+file://$checkout"
check "git URL"

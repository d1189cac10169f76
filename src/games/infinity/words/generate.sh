#!/usr/bin/env bash
# Prints five.txt: each five-letter word of SCOWL up to size 80, with the first size that has it.
# Needs Debian's `scowl` package (2020.12.07), or its lists in the folder given.
#
#   ./generate.sh > five.txt
set -euo pipefail
export LC_ALL=C
lists=${1:-/usr/share/dict/scowl}

for size in 10 20 35 40 50 55 60 70 80; do
  cat "$lists"/{english,american,british}-words."$size" | sed -n "s/^[a-z]\{5\}\$/& $size/p"
done | sort --stable --unique --key=1,1

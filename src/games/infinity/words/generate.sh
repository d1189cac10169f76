#!/usr/bin/env bash
# Prints a word list. Needs Debian's `scowl` package (2020.12.07), or its lists in the folder given.
#
#   ./generate.sh five > five.txt          each five-letter word up to size 80, with the first size that has it
#   ./generate.sh everyday > everyday.txt  those up to size 35, without plurals and -ED forms
#   ./generate.sh guesses > guesses.txt    the further words that Trace takes as guesses
set -euo pipefail
export LC_ALL=C
lists=${2:-/usr/share/dict/scowl}

words() {
  for size in "$@"; do
    cat "$lists"/{english,american,british}-words."$size" | sed -n "s/^[a-z]\{2,5\}\$/& $size/p"
  done | sort --stable --unique --key=1,1
}

case ${1:-} in
  five) words 10 20 35 40 50 55 60 70 80 | grep '^[a-z]\{5\} ' ;;
  everyday)
    words 10 20 35 40 50 | awk '
      function has_stem(word, ending, stem_ending) { return sub(ending "$", stem_ending, word) && word in size }
      { size[$1] = $2 }
      END {
        for (word in size) {
          plural = word !~ /ss$/ && (has_stem(word, "s", "") || has_stem(word, "es", "") || has_stem(word, "ies", "y"))
          past = word ~ /ed$/ && (has_stem(word, "d", "") || has_stem(word, "ed", "") || has_stem(word, "ied", "y"))
          if (length(word) == 5 && size[word] <= 35 && !plural && !past) print word
        }
      }' | sort
    ;;
  guesses)
    # Every region's spellings, abbreviations and jargon in lower case, and everyday words with a capital.
    cat "$lists"/*-{words,abbreviations}.[1-8]? "$lists"/special-hacker.50 \
      <(cat "$lists"/english-upper.[1-4]? | tr '[:upper:]' '[:lower:]') |
      LC_ALL=C.UTF-8 iconv --from-code=UTF-8 --to-code=ASCII//TRANSLIT | grep -x '[a-z]\{5\}' | sort --unique |
      comm -23 - <("$0" five "$lists" | cut -c1-5)
    ;;
  *) echo "usage: $0 five|everyday|guesses [FOLDER]" >&2 && exit 2 ;;
esac

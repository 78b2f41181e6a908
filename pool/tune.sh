#!/bin/sh
# Tunes the constants in pool/tuned/ further, under the hill's rules, for the families named or for all.
#
# usage: pool/tune.sh HILL TOP NANOS [FAMILY...]
#
# Each folder holds opponents: a whole hill's warriors, its best few hundred, and its best nanos.
# A family starts from each set of constants that it has, or else from those in its template.
set -eu

if [ $# -lt 3 ]; then
    echo "usage: $0 HILL TOP NANOS [FAMILY...]" >&2
    exit 2
fi
hill=$1 top=$2 nanos=$3
shift 3
wanted=" $* "
pool=$(dirname "$0")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# tune FAMILY ROUNDS OPPONENTS [CATEGORY]
tune() {
    name=$1${4:+-$4}
    case $wanted in "  " | *" $name "*) ;; *) return ;; esac
    mkdir "$work/$name.parents"
    row=0
    { grep -s . "$pool/tuned/$name.txt" || echo; } | while read -r _ constants; do
        row=$((row + 1))
        edits=$(echo "$constants" | tr ' ' '\n' | sed -n 's/^\(.*\)=\(.*\)$/s|^\\(\1 *equ *\\)[^ ]*|\\1\2|/p')
        sed "$edits" "$pool/$1.red" >"$work/$name.parents/$row.red"
    done
    "${DYNAHILL:-dynahill}" evolve "$3" --from "$work/$name.parents" ${4:+--category "$4"} \
        --constants-only --rounds 20 --budget "$2" --keep 6 --output "$work/$name" >"$work/table"
    # Of each row, the score against the judges and the constants are kept.
    awk 'NR > 1 { row = $1; for (i = 5; i <= NF; i++) row = row " " $i; print row }' \
        "$work/table" >"$pool/tuned/$name.txt"
    echo "$name $(head -n 1 "$pool/tuned/$name.txt")"
}

# These are to reach the top, each for its category.
tune stone-switcher 250000 "$top"
tune stone-switcher 120000 "$top" lp
tune stone-switcher 120000 "$top" DN
tune paper-switcher 60000 "$top"
tune paper-switcher 60000 "$top" DN
tune scan-switcher 60000 "$top"
tune bombing-paper 150000 "$top"
tune paper 80000 "$top"
tune paper 80000 "$top" ln
tune paper 60000 "$top" DS
tune icpc-paper 60000 "$top"
tune quick-stone-88 150000 "$top"

tune swarm-paper 40000 "$nanos"
tune paper-imp-88 30000 "$nanos"

for family in one-shot creeper b-scanner carpet-scanner hop-scanner bomber vampire stone-imp \
    stone-paper imp-paper switcher three-way scanner-88 stone-imp-88 paper-88 ln-paper ln-bomber \
    lp-switcher icpc-shot icpc-switcher; do
    tune "$family" 25000 "$hill"
done

# The easy rungs of the ladder need little, and the nanos stand at the top as they are.
for family in imp spiral dwarf stone clear stone-88 ln-scanner nano-clear nano-paper nano-stone; do
    tune "$family" 10000 "$hill"
done

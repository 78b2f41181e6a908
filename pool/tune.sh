#!/bin/sh
# Makes the tuned constants in pool/tuned/ again, for the families named or for all.
#
# usage: pool/tune.sh ARCHIVE BENCHMARK [FAMILY...]
#
# ARCHIVE holds opponents in the folders 94, ln and NW. The warriors in BENCHMARK are never
# among them, so that it still measures the result fairly.
set -eu

if [ $# -lt 2 ]; then
    echo "usage: $0 ARCHIVE BENCHMARK [FAMILY...]" >&2
    exit 2
fi
archive=$1 benchmark=$2
shift 2
wanted=" $* "
pool=$(dirname "$0")

# tune FAMILY ROUNDS FOLDER [SETTINGS...]
tune() {
    family=$1 rounds=$2 folder=$3
    shift 3
    case $wanted in "  " | *" $family "*) ;; *) return ;; esac
    best=$("${DYNAHILL:-dynahill}" tune "$pool/$family.red" "$archive/$folder" --budget "$rounds" "$@")
    echo "$best" >"$pool/tuned/$family.txt"
    echo "$family $best" | head -n 1
}

standard() { tune "$1" "$2" 94 --except "$benchmark"; }
icpc() { tune "$1" "$2" 94 --except "$benchmark" -p 200; }
limited() { tune "$1" "$2" ln -p 8 -l 200; }
nano() { tune "$1" "$2" NW -s 80 -c 800 -p 80 -l 5; }

standard imp 3000
standard spiral 3000
standard dwarf 8000
standard stone 15000
standard bomber 60000
standard clear 8000
standard vampire 30000
standard b-scanner 30000
standard carpet-scanner 30000
standard hop-scanner 30000
standard creeper 60000
standard one-shot 100000
standard paper 70000
standard imp-paper 20000
standard stone-imp 40000
standard stone-paper 40000
standard switcher 20000
standard three-way 40000
standard stone-88 20000
standard stone-imp-88 30000
standard paper-88 20000
standard scanner-88 30000
icpc icpc-paper 40000
icpc icpc-shot 60000
icpc icpc-switcher 15000
limited ln-scanner 15000
limited ln-bomber 30000
limited ln-paper 10000
limited lp-switcher 15000
nano nano-clear 1000000
nano nano-paper 1000000
nano nano-stone 1000000

#!/usr/bin/env bash
# The two parts of `make demo`: `demo.sh solve`, and `demo.sh search MODEL`. Both write into ./demo.
set -euo pipefail
examples=$(dirname "$0")
mkdir -p demo
export HEURISTRY_HOME=$PWD/demo/store

show() {
    printf '\n$ %s\n' "$*"
    "$@"
}

solve() {
    show heuristry solve cvrp "$examples/stops.csv" --output demo/routes
}

search() {
    local run=demo-$(date +%s)
    local options=(tsp-aco --tune 40)
    # Without compiled kernels the ant colony is too slow, so the model gets a task that has none.
    python -c 'import sys, heuristry.kernels as k; sys.exit(bool(k.uncompiled()))' ||
        options=(tsp-construct --set task.count=8 --tune 40)

    printf '\n$ %s\n' "heuristry run ${options[*]} --model $1 --budget 4 --name $run"
    heuristry run "${options[@]}" --model "$1" --budget 4 --name "$run" 2> >(cat >&2) &
    local searcher=$!
    trap "kill $searcher 2>/dev/null" EXIT
    until (($(heuristry log "$run" --type CandidateEvaluated 2>/dev/null | wc -l) >= 2)); do
        kill -0 $searcher 2>/dev/null || { wait $searcher; break; }
        sleep 2
    done
    printf '\nTwo heuristics are scored. Now the demo kills the search, as a crash would.\n'
    show kill -9 $searcher || true
    wait $searcher 2>/dev/null || true
    trap - EXIT

    show heuristry resume "$run"
    show heuristry audit "$run"
    show heuristry report "$run" --output demo/report.html
}

"$@"

#!/bin/sh
# Usage: run-one.sh TEST COVERAGE
# The coverage is written also when the test fails, and the exit code stays the test's.
python="${PYTHON:-python3}"
export COVERAGE_FILE="$2.data" PYTHONPATH=. PYTHONDONTWRITEBYTECODE=1
"$python" -m coverage run --branch --include="$PWD/*" "$1"
status=$?
"$python" -m coverage json -q -o "$2"
rm -f "$COVERAGE_FILE"
exit $status

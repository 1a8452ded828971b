# shellcheck shell=bash
# Each deliberate fault in tests/mutations fails a test. The faults go into a copy of the project.

rm -rf "$work/source"
copy_project "$work/source"
root=$work/source configure_all "$work/build" -DCMAKE_BUILD_TYPE=Mutated -DCMAKE_CXX_FLAGS=-O1
CMAKE_BUILD_PARALLEL_LEVEL=$jobs python3 tests/checks/mutate.py "$work/source" "$work/build" "$@"

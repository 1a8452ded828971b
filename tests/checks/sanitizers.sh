# shellcheck shell=bash
# The tests pass under the address and undefined-behavior sanitizers, and under the thread sanitizer.

sanitize() {
  configure_all "$work/$1" -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_BUILD_TYPE=Sanitized \
    -DCMAKE_CXX_FLAGS="-O1 -gline-tables-only -fno-omit-frame-pointer -fsanitize=$2 -fno-sanitize-recover=all"
  run_unit_tests "$work/$1"
}

require_clang
(($# > 0)) || set -- address thread
for part; do
  say "sanitizers: $part"
  case $part in
    address) sanitize address address,undefined ;;
    thread) sanitize thread thread ;;
    *) die "the parts are address and thread" ;;
  esac
done

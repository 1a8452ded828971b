# shellcheck shell=bash
# Prints the time to compile files that use the library at -O2, beside one that only includes <Eigen/Dense>.

call='Eigen::VectorXd weigh(const Eigen::MatrixXd& X, const std::vector<int>& y) { return relieve::relieff(X, y).weights; }'

# measure LABEL CODE HEADERS: the least processor time of three runs.
measure() {
  { printf '#include <%s>\n' "${@:3}" && echo "$2"; } >"$work/file.cpp"
  local TIMEFORMAT='%U %S'
  for _ in 1 2 3; do
    time "${CXX:-c++}" -std=c++17 -O2 "${library_flags[@]}" -c "$work/file.cpp" -o "$work/file.o" 2>&3
  done 3>&2 2>"$work/times"
  seconds=$(awk '{ print $1 + $2 }' "$work/times" | sort -n | head -n 1)
  awk -v label="$1" -v own="$seconds" -v eigen="${baseline:=$seconds}" \
    'BEGIN { printf "%-38s %5.2f s %5.1f times\n", label, own, own / eigen }'
}

find_library_flags
measure "<Eigen/Dense>" "" Eigen/Dense
measure "options.hpp and target.hpp" "" relieve/relief/options.hpp relieve/core/target.hpp
measure "relieve.hpp" "" relieve/relieve.hpp
measure "a call to relieff, with relieff.hpp" "$call" relieve/relief/relieff.hpp
measure "a call to relieff, with relieve.hpp" "$call" relieve/relieve.hpp

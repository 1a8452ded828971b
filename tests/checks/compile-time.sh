# shellcheck shell=bash
# A file that calls relieff compiles at -O2 in at most five times the time of one that includes <Eigen/Dense>.

find_library_flags
printf '#include <Eigen/Dense>\n' >"$work/eigen.cpp"
printf '#include <relieve/relieve.hpp>\n' >"$work/include.cpp"
cat "$work/include.cpp" - >"$work/relieff.cpp" <<'END'
Eigen::VectorXd weigh(const Eigen::MatrixXd& X, const std::vector<int>& labels) {
  return relieve::relieff(X, labels).weights;
}
END

# The least processor time of three runs, in seconds.
seconds_for() {
  local TIMEFORMAT='%U %S'
  for _ in 1 2 3; do
    time quietly "${CXX:-c++}" -std=c++17 -O2 "${library_flags[@]}" -c "$work/$1.cpp" -o "$work/$1.o"
  done 2>"$work/times" || { cat "$work/times" >&2 && return 1; }
  awk '{ print $1 + $2 }' "$work/times" | sort -n | head -n 1
}

eigen=$(seconds_for eigen)
include=$(seconds_for include)
relieff=$(seconds_for relieff)
awk -v eigen="$eigen" -v only="$include" -v call="$relieff" 'BEGIN {
  printf "<Eigen/Dense> %.2f s, relieve.hpp %.2f s, a call to relieff %.2f s: %.1f times\n", eigen, only, call, call / eigen
  exit call > 5 * eigen
}' || die "the goal is 5 times at most"

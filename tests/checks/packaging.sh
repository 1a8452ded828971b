# shellcheck shell=bash
# A project outside the checkout builds and runs through each route by which the library can be had.

outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT
cp -r tests/consumer "$outside/consumer"

# with_cmake NAME [CMAKE FLAGS]
with_cmake() {
  quietly cmake -S "$outside/consumer" -B "$outside/$1" "${@:2}"
  quietly cmake --build "$outside/$1"
  quietly "$outside/$1/consumer"
}

# with_flags NAME [COMPILER FLAGS]
with_flags() {
  quietly "${CXX:-c++}" -std=c++17 "$outside/consumer/main.cpp" "${@:2}" -o "$outside/$1"
  quietly "$outside/$1"
}

# from_prefix NAME PREFIX: the command runs, and find_package finds the library there.
from_prefix() {
  "$2/bin/relieve" rank examples/data/iris.csv --target species --format csv | grep '^1,petal_width,' >/dev/null
  with_cmake "$1" -DROUTE=find_package -Drelieve_DIR="$2/share/cmake/relieve"
}

route_install() { from_prefix install "$outside/installed"; }

route_archive() {
  quietly cpack --config "$build/CPackConfig.cmake" -G TGZ -B "$outside/tgz"
  mkdir "$outside/untarred"
  tar -xf "$outside"/tgz/relieve-*.tar.gz -C "$outside/untarred" --strip-components 1
  from_prefix archive "$outside/untarred"
}

route_deb() {
  quietly cpack --config "$build/CPackConfig.cmake" -G DEB -B "$outside/packed"
  dpkg-deb --field "$outside"/packed/relieve_*.deb Depends | grep 'libnanoflann-dev.*libstdc++' >/dev/null
  dpkg -x "$outside"/packed/relieve_*.deb "$outside/unpacked"
  from_prefix deb "$outside/unpacked/usr"
}

route_fetch() {
  copy_project "$outside/repository"
  quietly git -C "$outside/repository" init --initial-branch main
  quietly git -C "$outside/repository" add .
  quietly git -C "$outside/repository" -c user.name=test -c user.email=test@example.org commit --message Copy
  with_cmake fetch -DROUTE=fetch -DRELIEVE="file://$outside/repository"
}

# Here the consumer brings its own Eigen and nanoflann, and ours must not be looked for.
route_subdirectory() {
  with_cmake subdirectory -DROUTE=subdirectory -DRELIEVE="$root" -DOWN_DEPENDENCIES=ON -DRELIEVE_FETCH=OFF \
    -DCMAKE_DISABLE_FIND_PACKAGE_Eigen3=ON -DCMAKE_DISABLE_FIND_PACKAGE_nanoflann=ON
}

# Separate compilation, from an installed tree and from a copy, gives the answers of the headers alone.
route_separate() {
  with_cmake separate_found -DTARGET=separate -DROUTE=find_package \
    -Drelieve_DIR="$outside/installed/share/cmake/relieve"
  with_cmake separate_copied -DTARGET=separate -DROUTE=subdirectory -DRELIEVE="$root"
  [[ -x $outside/bare ]] || route_bare
  diff <("$outside/bare") <("$outside/separate_found/consumer")
}

route_pkgconfig() {
  local flags
  flags=$(PKG_CONFIG_PATH=$outside/installed/share/pkgconfig:${PKG_CONFIG_PATH:-} pkg-config --cflags --libs relieve)
  # shellcheck disable=SC2086  # the flags are meant to split
  with_flags pkgconfig $flags
}

route_bare() { with_flags bare -Wall -Wextra -Wpedantic -Wshadow -Werror "${library_flags[@]}"; }

provide git:git file:file dpkg-shlibdeps:dpkg-dev
find_library_flags
dev_build
quietly cmake --install "$build" --prefix "$outside/staged"
mv "$outside/staged" "$outside/installed" # an installed tree may be moved

(($# > 0)) || set -- install archive deb fetch subdirectory pkgconfig bare separate
for route; do
  say "packaging: $route"
  "route_$route"
done

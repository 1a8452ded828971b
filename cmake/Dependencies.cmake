# relieve_need(PACKAGE) provides a header-only dependency's target: the enclosing project's if it has one,
# else the installed one, else a release's headers, downloaded.

# The target, the oldest version, the release to download, and the folder of its headers.
set(relieve_source_Eigen3 Eigen3::Eigen 3.4
    https://gitlab.com/libeigen/eigen/-/archive/3.4.0/eigen-3.4.0.tar.gz .)
set(relieve_source_nanoflann nanoflann::nanoflann 1.4
    https://github.com/jlblancoc/nanoflann/archive/refs/tags/v1.6.1.tar.gz include)
set(relieve_source_CLI11 CLI11::CLI11 2.1
    https://github.com/CLIUtils/CLI11/archive/refs/tags/v2.1.2.tar.gz include)
set(relieve_source_FastFloat FastFloat::fast_float 3.4
    https://github.com/fastfloat/fast_float/archive/refs/tags/v3.9.0.tar.gz include)
set(relieve_source_nlohmann_json nlohmann_json::nlohmann_json 3.10
    https://github.com/nlohmann/json/archive/refs/tags/v3.11.2.tar.gz include)
set(relieve_source_Catch2 Catch2::Catch2 2.13
    https://github.com/catchorg/Catch2/archive/refs/tags/v2.13.10.tar.gz single_include)

function(relieve_need package)
  list(POP_FRONT relieve_source_${package} target oldest url headers)
  if(TARGET ${target})
    return()
  endif()

  # No version argument accepts both Eigen 3.4 and 5, so versions are compared afterwards.
  find_package(${package} CONFIG QUIET)
  if(TARGET ${target})
    if(${package}_VERSION AND ${package}_VERSION VERSION_LESS oldest)
      message(FATAL_ERROR "relieve needs ${package} ${oldest} or later, and found ${${package}_VERSION}")
    endif()
    message(STATUS "relieve: using ${package} ${${package}_VERSION}")
    return()
  endif()
  if(NOT RELIEVE_FETCH)
    message(FATAL_ERROR "relieve needs ${package} ${oldest} or later: install it, or set RELIEVE_FETCH=ON")
  endif()

  message(STATUS "relieve: ${package} is not installed; fetching ${url}")
  include(FetchContent)
  # A folder that does not exist keeps the dependency's own build, tests and install rules out of ours.
  FetchContent_Declare(relieve_${package} URL ${url} SOURCE_SUBDIR headers-only)
  FetchContent_MakeAvailable(relieve_${package})
  FetchContent_GetProperties(relieve_${package} SOURCE_DIR source)
  add_library(${target} INTERFACE IMPORTED)
  target_include_directories(${target} INTERFACE ${source}/${headers})
endfunction()

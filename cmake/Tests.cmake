# The files tests/FOLDER/*_test.cpp make one program, test_FOLDER.

relieve_need(Catch2)
add_library(relieve_catch INTERFACE)
target_link_libraries(relieve_catch INTERFACE Catch2::Catch2)
target_compile_options(relieve_catch INTERFACE -UNDEBUG)
if(TARGET Catch2::Catch2WithMain AND NOT CMAKE_CROSSCOMPILING)
  target_link_libraries(relieve_catch INTERFACE Catch2::Catch2WithMain)
else()
  file(CONFIGURE OUTPUT catch_main.cpp CONTENT "#define CATCH_CONFIG_MAIN\n#include <catch2/catch.hpp>\n")
  add_library(relieve_catch_main STATIC ${PROJECT_BINARY_DIR}/catch_main.cpp)
  target_link_libraries(relieve_catch_main PRIVATE Catch2::Catch2)
  target_compile_options(relieve_catch_main PRIVATE -O0)
  target_link_libraries(relieve_catch INTERFACE relieve_catch_main)
endif()

file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/tests tests/*/*_test.cpp)
list(TRANSFORM folders REPLACE "/.*" "")
list(REMOVE_DUPLICATES folders)
if(NOT RELIEVE_BUILD_COMMAND)
  list(REMOVE_ITEM folders cli)
endif()

foreach(folder IN LISTS folders)
  file(GLOB sources tests/${folder}/*_test.cpp)
  relieve_program(test_${folder} ${sources})
  target_link_libraries(test_${folder} PRIVATE relieve_catch)
  set_target_properties(test_${folder} PROPERTIES UNITY_BUILD ${RELIEVE_UNITY} UNITY_BUILD_BATCH_SIZE 0)
  add_test(NAME ${folder} COMMAND test_${folder})
endforeach()

# The other folders test the library as headers alone, and with its assertions on.
target_link_libraries(test_select PRIVATE relieve_compiled)
target_link_libraries(test_hardening PRIVATE relieve_compiled)

if(TARGET test_cli)
  target_link_libraries(test_cli PRIVATE relieve_cli)
  target_compile_definitions(test_cli PRIVATE RELIEVE_COMMAND="$<TARGET_FILE:relieve_command>")
  add_dependencies(test_cli relieve_command)
endif()

# Each file in tests/refused must fail to compile, with the message on its line "// Expected: ...".
file(GLOB sources CONFIGURE_DEPENDS tests/refused/*.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  file(STRINGS ${source} expected REGEX "^// Expected: ")
  string(REPLACE "// Expected: " "" expected "${expected}")
  add_test(NAME refused_${name} COMMAND_EXPAND_LISTS
           COMMAND ${CMAKE_CXX_COMPILER} -std=c++${CMAKE_CXX_STANDARD} -fsyntax-only ${source}
                   "-I$<JOIN:$<TARGET_PROPERTY:relieve,INTERFACE_INCLUDE_DIRECTORIES>,;-I>")
  set_tests_properties(refused_${name} PROPERTIES PASS_REGULAR_EXPRESSION "error[^\n]*${expected}")
endforeach()

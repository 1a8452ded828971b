// The library's definitions, which the CMake target relieve::separate adds to whatever links it.
#include "relieve/implementation.hpp"

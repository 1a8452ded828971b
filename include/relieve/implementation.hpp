// Separate compilation. With RELIEVE_SEPARATE_COMPILATION defined in every file of a program, the public
// headers only declare the heavy functions, and exactly one file includes this header to define them.
#pragma once

#ifndef RELIEVE_SEPARATE_COMPILATION
#error "define RELIEVE_SEPARATE_COMPILATION for every file that uses relieve, this one included"
#endif

#include "relieve/relieve.hpp"

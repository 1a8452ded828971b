// Expected: a sampler must be callable
#include "relieve/sampling/sampler.hpp"

const relieve::Sampler sampler = [](int rows) { return rows / 2; };

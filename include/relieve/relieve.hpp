// The whole library.
#pragma once

#include "relieve/core/config.hpp"
#include "relieve/core/errors.hpp"
#include "relieve/core/execution.hpp"
#include "relieve/core/features.hpp"
#include "relieve/core/random.hpp"
#include "relieve/core/scores.hpp"
#include "relieve/core/target.hpp"
#include "relieve/prepare/scalers.hpp"
#include "relieve/prepare/scales.hpp"
#include "relieve/relief/options.hpp"
#include "relieve/sampling/sampler.hpp"
#include "relieve/sampling/samplers.hpp"
#include "relieve/search/options.hpp"
#include "relieve/simd/dispatch.hpp"

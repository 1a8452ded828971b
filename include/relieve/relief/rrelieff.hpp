// RReliefF (Robnik-Šikonja and Kononenko, 1997), for a real target.
#pragma once

#include "relieve/relief/options.hpp"

namespace relieve {

/// Each column's mean diff to a row's k nearest, weighted by how far their targets differ, less its mean diff
/// to them weighted by how far their targets agree.
ReliefResult rrelieff(const Features& table, const Amounts& values, const ReliefOptions& options = {});

}  // namespace relieve

#ifndef RELIEVE_SEPARATE_COMPILATION
#include "relieve/relief/rrelieff_impl.hpp"
#endif

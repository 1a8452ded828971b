// What the manual's code blocks may take for granted.
#pragma once

#include <Eigen/Core>
#include <fstream>
#include <iostream>
#include <relieve/relieve.hpp>
#include <sstream>
#include <string>
#include <vector>

struct Page {
  std::string name;
  void (*run)(Eigen::MatrixXd X, std::vector<int> labels, Eigen::VectorXd y);
};

/// Written by cmake/Manual.cmake.
std::vector<Page> manual_pages();

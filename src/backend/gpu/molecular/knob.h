#pragma once
#include <cstdlib>
#include <string>
inline double knob(const std::string& name, double value) {
    const char* text = std::getenv(("K_" + name).c_str());
    return text ? std::atof(text) : value;
}

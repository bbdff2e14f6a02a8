#pragma once

#include <string>

#include "base/words.h"

namespace brisk::lammps {

/// What kspace_style and kspace_modify have set. Only the real-space part of an Ewald sum is computed.
class LongRange {
public:
    static std::vector<std::string_view> style_names();

    /// These take the words after the command's name.
    void set_style(Words& words);
    void modify(Words& words);

    /// Throws Error if a run would need the mesh.
    void check() const;

    /// Ewald's splitting parameter. Throws Error if the script has not set it.
    double splitting() const;

private:
    std::string_view style_ = "none";
    std::string location_;
    double splitting_ = 0;
    bool is_computed_ = true;
};

}  // namespace brisk::lammps

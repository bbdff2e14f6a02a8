#pragma once

// What the words of a fix can name, as code in a step program: variables and regions.

#include <optional>
#include <string>
#include <string_view>

#include "base/words.h"
#include "frontend/lammps/fix/program.h"
#include "frontend/lammps/state/region.h"

namespace brisk::lammps {

/// A number or v_name. A variable is looked up whenever it is used, so it may be defined or changed later.
class Setting {
public:
    explicit Setting(double number = 0) : number_(number) {}
    static Setting take(Words& words, std::string_view what);
    /// NULL gives none.
    static std::optional<Setting> take_or_null(Words& words, std::string_view what);

    bool is_variable() const { return !reference_.empty(); }
    bool is_per_atom(const Job& job) const;
    /// Zero for a variable.
    double number() const { return number_; }

    /// Between runs, or in a pause.
    double now(Job& job) const;
    /// These two throw Error, with its name, if the formula holds something that only the host can compute.
    Expression scalar(Program& program) const { return express(program, Shape::scalar); }
    /// The variable may also be of the style atom.
    Expression per_atom(Program& program) const { return express(program, Shape::per_atom); }

private:
    Expression express(Program& program, Shape shape) const;

    double number_;
    std::string reference_;
};

TracedRegion trace_region(Program& program, std::string_view id);
/// The atoms of a group that are in a region. An empty ID means no region.
AtomView atoms_in(Program& program, Groups group, std::string_view region_id);

}  // namespace brisk::lammps

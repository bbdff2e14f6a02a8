#pragma once

#include <array>
#include <map>

#include "frontend/lammps/bonded/bonded_style.h"
#include "frontend/lammps/job.h"
#include "frontend/lammps/pair/pair_style.h"
#include "model/instance_builder.h"

namespace brisk {
struct System;
}

namespace brisk::lammps {

/// Collects the forces between the outer atoms of terms: CHARMM's 1-4 pairs and SPICA's 1-3 repulsion.
class EndPairs {
public:
    using Ends = std::array<std::int32_t, 2>;

    EndPairs(const Job& job, double coulomb_constant) : job_(job), coulomb_constant_(coulomb_constant) {}

    /// Throws Error if the pair style does not go with the recipe.
    void add(const Recipe& recipe, const Ends& ends);
    void move_into(System& system) &&;

private:
    const AnalyticPair& pair_of(Recipe::EndPair kind, const Ends& ends);
    void add_charmm(const Recipe& recipe, const AnalyticPair& pair, const Ends& ends);

    template <class Form>
    void add_instance(const Ends& ends, const typename Form::template Parameters<double>& parameters);

    const Job& job_;
    double coulomb_constant_;
    std::map<std::array<int, 3>, AnalyticPair> pairs_;  ///< By kind and types.
    std::map<std::size_t, InstanceBuilder> by_form_;
};

}  // namespace brisk::lammps

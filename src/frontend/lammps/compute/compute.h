#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/lammps/formula/formula.h"
#include "frontend/lammps/state/atoms.h"
#include "frontend/lammps/state/named.h"

namespace brisk::lammps {

class Chunking;

/// What c_ID can refer to.
struct ComputeOutputs {
    std::optional<Quantity> scalar;
    std::vector<Quantity> components;
    std::optional<Quantity> per_atom;
    std::vector<Quantity> columns;
    std::optional<Quantity> degrees_of_freedom;  ///< Only a temperature has them.

    std::optional<Quantity> vector;  ///< Instead of `components`, where it is long or its length may change.
    std::vector<Quantity> array;     ///< The columns of a global array, each a vector.
    std::vector<Quantity> local;     ///< Vectors with an element for each bond, pair or the like.
    std::shared_ptr<const Chunking> chunking;

    bool is_empty() const {
        return !scalar && !per_atom && !vector && components.empty() && columns.empty() && array.empty() &&
               local.empty();
    }
};

class Bias;
class KeptState;

struct Compute {
    using Compile = std::function<ComputeOutputs(const Scope&, const Compute&)>;

    std::string_view style;
    Groups group = group_all;
    Compile compile;
    std::string temperature_id;         ///< For styles that take their kinetic part from another compute.
    std::optional<double> removed_dof;  ///< By default, one for each dimension.
    /// Before each run or minimisation, for a style that remembers something. It may be empty.
    std::function<void(Job&, const Compute&)> prepare;
    /// Names what a restart file keeps of it. It may be empty.
    std::function<void(KeptState&)> keep;
    std::shared_ptr<const Bias> bias;  ///< The motion that a temperature leaves out, if any.
    bool is_partial = false;           ///< Whether a pressure leaves out some contribution.
    bool splits_coulomb = false;       ///< Whether it tells the real-space part of an Ewald sum from the rest.
};

/// Starts with thermo_temp, thermo_press and thermo_pe.
struct Computes : Named<Compute> {
    Computes();

    void prepare(Job& job) const;
};

ComputeOutputs compile_compute(const Scope& scope, std::string_view id);
/// Throws Error unless the compute is a temperature.
ComputeOutputs compile_temperature(const Scope& scope, std::string_view id);

/// Which contributions to an energy or a stress count.
struct Contributions {
    bool kinetic = true, pair = true;
    std::array<bool, 4> bonded{true, true, true, true};  ///< In the order of Topology::kinds.
    bool kspace = true, fix = true;

    /// Takes the keywords that end a command. None means all.
    static Contributions take(Words& words);
};

ComputeOutputs temperature_outputs(const Scope& scope, const Compute& compute);
ComputeOutputs potential_energy_outputs(Contributions parts);
ComputeOutputs pressure_outputs(const Scope& scope, std::string_view temperature_id, Contributions parts);

/// Takes the ID of a temperature compute, or NULL, which gives an empty one.
std::string take_temperature_id(Job& job, Words& words);

/// A style takes its words and fills in `compute.compile`.
using ComputeStyle = void(Job& job, Words& words, Compute& compute);

}  // namespace brisk::lammps

#pragma once

#include <functional>
#include <span>
#include <vector>

#include "frontend/gromacs/translate/model.h"
#include "io/edr.h"
#include "model/frame.h"

namespace brisk::gromacs {

enum class RunKind { dynamics, minimisation, rerun };

/// The columns of an energy file, with the names, units and order that GROMACS gives them.
class EnergyTerms {
public:
    /// The tables of a log.
    enum class Section { energies, box, virial, pressure, group_pairs, temperatures, none };

    /// `model` must outlive this.
    EnergyTerms(const RunInput& input, const Model& model, RunKind kind);
    EnergyTerms(const EnergyTerms&) = delete;
    EnergyTerms& operator=(const EnergyTerms&) = delete;

    const std::vector<EnergyName>& names() const { return names_; }
    Section section(std::size_t column) const { return columns_[column].section; }
    /// The column that should stay constant, if any.
    std::optional<std::size_t> conserved() const { return conserved_; }

    /// Without positions, the error of the constraints repeats that of the last frame that had them.
    void evaluate(const Frame& frame, std::vector<double>& values);
    /// Goes on as if it had just given these values.
    void resume(std::span<const double> values);

private:
    using Formula = std::function<double(const Frame&)>;
    struct Column {
        Section section;
        Formula formula;
    };

    void add(std::string name, const char* unit, Formula formula);
    /// The sum of one part of the listed terms whose labels are wanted.
    Formula listed(double SplitEnergy::*part, const std::function<bool(const TermLabel&)>& is_wanted) const;
    void add_functions(const Topology& topology, Function first, Function last);
    void add_potential(const RunInput& input);
    void add_thermodynamics(const RunInput& input, RunKind kind);
    void add_box();
    void add_tensors();
    void add_box_velocities();
    void add_group_pairs(const RunInput& input);
    void add_baths(const RunInput& input, RunKind kind);
    void add_thermostat_variables(const RunInput& input);

    const Model& model_;
    Section section_ = Section::energies;
    std::vector<EnergyName> names_;
    std::vector<Column> columns_;
    std::optional<std::size_t> conserved_;
    double constraint_error_ = 0;
};

}  // namespace brisk::gromacs

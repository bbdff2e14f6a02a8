#pragma once

#include <vector>

#include "model/frame.h"
#include "model/system.h"

namespace brisk {

/// The energies that do not depend on where the atoms are, and so are left out by the back ends: tail corrections,
/// self energies, which count as pair energy, and the background of a net charge, which counts as its mesh's.
class ConstantTerms {
public:
    explicit ConstantTerms(const System& system);

    /// Adds them to those parts of `frame` that `fields` names.
    void add_to(Frame& frame, Fields fields) const;

    /// Their part of each diagonal element of the virial, times the volume.
    double virial_times_volume() const;

private:
    /// Each is to be divided by the volume.
    struct Tail {
        double energy = 0;
        double virial = 0;  ///< Of one diagonal element.
    };

    void add_tail(const PairLayer& layer, const std::vector<double>& atoms_of_type);
    void add_self_energy(const PairLayer& layer);
    SplitEnergy self_energy(std::size_t atom) const;
    void add_to_totals(Totals& totals, double volume) const;

    const System& system_;
    std::vector<Tail> tail_by_type_;
    std::vector<double> self_energy_by_type_;  ///< For a unit charge; empty if there is none.
    Tail total_tail_;
    std::vector<SplitEnergy> self_energy_by_group_;  ///< One entry if there are no energy groups.
};

}  // namespace brisk

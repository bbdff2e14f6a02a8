#include "plan/constraint_solver.h"

#include <algorithm>

#include "physics/constraint/network.h"
#include "physics/constraint/registry.h"

namespace brisk {
namespace {

/// Sets the tolerance for velocities: in the time that counts, the fastest bond moves by this share of its length.
constexpr double share_moved = 0.01;

/// Corrects `values`, which are positions or velocities.
template <bool OfPositions>
class Solver {
public:
    Solver(const Box& box, std::span<const Vec3d> positions, std::span<Vec3d> values)
        : box_(box), positions_(positions), values_(values) {}

    ConstraintOutcome solve(const ConstraintPlan& plan) {
        for (const FormInstances& clusters : plan.clusters) {
            visit_form<ClusterForm>(clusters.form, [&]<class Form>(Form) { solve_clusters<Form>(clusters); });
        }
        for (std::size_t network = 0; network < plan.networks.size(); ++network) {
            solve_network(plan.networks, network);
        }
        return outcome_;
    }

private:
    struct Bond {
        Vec3d arm, difference;
        double push = 0;
    };

    Bond bond_between(std::int32_t first, std::int32_t second) const {
        const Vec3d difference = values_[second] - values_[first];
        return {box_.shortest_image(positions_[second] - positions_[first]),
                OfPositions ? box_.shortest_image(difference) : difference};
    }

    void fail(std::size_t atom) { outcome_.failed_atom = outcome_.failed_atom.value_or(atom); }

    template <class Form>
    void solve_clusters(const FormInstances& clusters) {
        for (std::size_t cluster = 0; cluster < clusters.size(); ++cluster) {
            const std::int32_t* atoms = &clusters.atoms[cluster * Form::atom_count];
            const double* row = &clusters.parameters[clusters.rows[cluster] * parameter_count<Form>];
            const auto parameters = load_parameters<Form, double>([row](std::size_t index) { return row[index]; });
            ClusterArms<double, Form::atom_count> arms;
            ClusterArms<double, Form::atom_count> differences;
            for (int k = 1; k < Form::atom_count; ++k) {
                const Bond bond = bond_between(atoms[0], atoms[k]);
                arms[k - 1] = bond.arm;
                differences[k - 1] = bond.difference;
            }
            const auto correction = OfPositions ? Form::constrain_positions(arms, differences, parameters)
                                                : Form::constrain_velocities(arms, differences, parameters);
            if (!(correction.failure < 1)) {
                fail(atoms[0]);
                continue;
            }
            for (int k = 0; k < Form::atom_count; ++k) {
                values_[atoms[k]] += correction.shifts[k];
            }
            outcome_.virial += correction.virial(arms);
        }
    }

    void solve_network(const ConstraintNetworks& networks, std::size_t network) {
        const std::span<const NetworkBond> links{
            networks.bonds.begin() + networks.bond_starts[networks.colour_starts[network]],
            networks.bonds.begin() + networks.bond_starts[networks.colour_starts[network + 1]]};
        double fastest_squared = 0;
        bonds_.clear();
        for (const NetworkBond& link : links) {
            bonds_.push_back(bond_between(networks.atoms[link.first], networks.atoms[link.second]));
            fastest_squared = max(fastest_squared, squared_length(bonds_.back().difference) / link.squared_length);
        }
        const double time = fastest_squared > 0 ? share_moved / sqrt(fastest_squared) : 0;

        shifts_.resize(networks.atoms.size());
        const NetworkBond* unmet = sweep(networks, links, time);
        for (int sweeps = 1; unmet != nullptr && sweeps < most_network_sweeps; ++sweeps) {
            unmet = sweep(networks, links, time);
        }
        if (unmet != nullptr) {
            fail(networks.atoms[unmet->first]);
            return;
        }
        for (std::int32_t place = networks.atom_starts[network]; place < networks.atom_starts[network + 1]; ++place) {
            values_[networks.atoms[place]] += shifts_[place];
        }
        for (std::size_t index = 0; index < links.size(); ++index) {
            outcome_.virial += bond_virial(bonds_[index].arm, bonds_[index].push, links[index].squared_length);
        }
    }

    /// Gives the bond with the largest error, unless all are within the tolerance.
    const NetworkBond* sweep(const ConstraintNetworks& networks, std::span<const NetworkBond> links, double time) {
        const NetworkBond* worst = nullptr;
        double worst_error = network_tolerance(false);
        for (std::size_t index = 0; index < links.size(); ++index) {
            const NetworkBond& link = links[index];
            Bond& bond = bonds_[index];
            const Vec3d difference = bond.difference + (shifts_[link.second] - shifts_[link.first]);
            const BondCorrection<double> correction =
                OfPositions ? shake_bond(bond.arm, difference, link.squared_length, link.weight)
                            : rattle_bond(bond.arm, difference, link.weight, time);
            bond.push += correction.push;
            shifts_[link.first] -= (correction.push * networks.inverse_masses[link.first]) * bond.arm;
            shifts_[link.second] += (correction.push * networks.inverse_masses[link.second]) * bond.arm;
            if (!(correction.error <= worst_error)) {
                worst = &link;
                worst_error = correction.error;
            }
        }
        return worst;
    }

    const Box& box_;
    std::span<const Vec3d> positions_;
    std::span<Vec3d> values_;
    std::vector<Bond> bonds_;    ///< Of the network in hand.
    std::vector<Vec3d> shifts_;  ///< For the atoms of all networks.
    ConstraintOutcome outcome_;
};

}  // namespace

ConstraintOutcome constrain_positions(const ConstraintPlan& plan, const Box& box, std::span<const Vec3d> before,
                                      std::span<Vec3d> positions) {
    return Solver<true>(box, before, positions).solve(plan);
}

ConstraintOutcome constrain_velocities(const ConstraintPlan& plan, const Box& box, std::span<const Vec3d> positions,
                                       std::span<Vec3d> velocities) {
    return Solver<false>(box, positions, velocities).solve(plan);
}

}  // namespace brisk

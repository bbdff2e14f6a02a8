#include "plan/constraint_plan.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include "base/error.h"
#include "model/instance_builder.h"
#include "physics/constraint/registry.h"

namespace brisk {
namespace {

constexpr std::size_t most_star_ends = 4;
/// So that 64 colours always do.
constexpr std::size_t most_constraints_on_an_atom = 32;
constexpr double over_relaxation = 1.2;

[[noreturn]] void refuse(const System& system, const Constraint& constraint, const char* reason) {
    throw Error(fmt::format("the constraint between atoms {} and {} {}", system.ids[constraint.first],
                            system.ids[constraint.second], reason));
}

/// Atoms that are linked by constraints, and those constraints.
struct Component {
    std::vector<std::int32_t> atoms;
    std::vector<Constraint> bonds;  ///< Between places in `atoms`.
};

class ConstraintGraph {
public:
    ConstraintGraph(const System& system, std::span<const double> inverse_masses)
        : system_(system), starts_(system.atom_count() + 2), places_(system.atom_count(), unvisited) {
        const auto can_act = [&](const Constraint& c) {
            return inverse_masses[c.first] + inverse_masses[c.second] > 0;
        };
        for (const Constraint& constraint : system.constraints) {
            check(constraint);
            if (can_act(constraint)) {
                ++starts_[constraint.first + 2];
                ++starts_[constraint.second + 2];
            }
        }
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        links_.resize(starts_.back());
        for (std::uint32_t index = 0; index < system.constraints.size(); ++index) {
            if (const Constraint& constraint = system.constraints[index]; can_act(constraint)) {
                links_[starts_[constraint.first + 1]++] = index;
                links_[starts_[constraint.second + 1]++] = index;
            }
        }
    }

    /// False if the atom has no constraints, or is in a component that was gathered before.
    bool gather(std::int32_t root, Component& component) {
        if (places_[root] != unvisited || starts_[root] == starts_[root + 1]) {
            return false;
        }
        component.atoms.assign(1, root);
        component.bonds.clear();
        places_[root] = 0;
        for (std::int32_t place = 0; place < std::ssize(component.atoms); ++place) {
            follow_links(place, component);
        }
        return true;
    }

private:
    static constexpr std::int32_t unvisited = -1;

    void check(const Constraint& constraint) const {
        if (constraint.first == constraint.second || !(constraint.length > 0)) {
            refuse(system_, constraint, "needs two different atoms and a positive length");
        }
        if (system_.masses[constraint.first] == 0 || system_.masses[constraint.second] == 0) {
            refuse(system_, constraint, "acts on an atom without mass");
        }
    }

    void follow_links(std::int32_t place, Component& component) {
        const std::int32_t atom = component.atoms[place];
        if (starts_[atom + 1] - starts_[atom] > most_constraints_on_an_atom) {
            throw Error(
                fmt::format("atom {} has more than {} constraints", system_.ids[atom], most_constraints_on_an_atom));
        }
        const auto first_bond = std::ssize(component.bonds);
        for (std::size_t link = starts_[atom]; link < starts_[atom + 1]; ++link) {
            const Constraint& constraint = system_.constraints[links_[link]];
            const std::int32_t other = constraint.first == atom ? constraint.second : constraint.first;
            if (places_[other] == unvisited) {
                places_[other] = static_cast<std::int32_t>(component.atoms.size());
                component.atoms.push_back(other);
            }
            if (places_[other] < place) {
                continue;
            }
            const auto twin = std::find_if(component.bonds.begin() + first_bond, component.bonds.end(),
                                           [&](const Constraint& bond) { return bond.second == places_[other]; });
            if (twin == component.bonds.end()) {
                component.bonds.push_back({place, places_[other], constraint.length});
            } else if (twin->length != constraint.length) {
                refuse(system_, constraint, "is given twice, with different lengths");
            }
        }
    }

    const System& system_;
    std::vector<std::uint32_t> starts_;  ///< For each atom, into `links_`.
    std::vector<std::uint32_t> links_;   ///< Indices of constraints.
    std::vector<std::int32_t> places_;   ///< Of each atom in its component.
};

class PlanBuilder {
public:
    explicit PlanBuilder(std::span<const double> inverse_masses) : inverse_masses_(inverse_masses) {
        for (std::size_t form = 0; form < std::variant_size_v<ClusterForm>; ++form) {
            clusters_.emplace_back(form);
        }
    }

    void add(const Component& component) {
        if (!add_triangle(component) && !add_star(component)) {
            add_network(component);
        }
    }

    ConstraintPlan finish() && {
        ConstraintPlan plan{.networks = std::move(networks_)};
        for (InstanceBuilder& builder : clusters_) {
            if (FormInstances instances = std::move(builder).finish(); instances.size() > 0) {
                plan.clusters.push_back(std::move(instances));
            }
        }
        return plan;
    }

private:
    bool add_triangle(const Component& component) {
        if (component.atoms.size() != 3 || component.bonds.size() != 3) {
            return false;
        }
        std::array<double, 3> opposite{};
        for (const Constraint& bond : component.bonds) {
            opposite[3 - bond.first - bond.second] = bond.length;
        }
        for (int apex = 0; apex < 3; ++apex) {
            const int left = (apex + 1) % 3;
            const int right = (apex + 2) % 3;
            const double of_apex = inverse_masses_[component.atoms[apex]];
            const double of_end = inverse_masses_[component.atoms[left]];
            if (opposite[left] == opposite[right] && opposite[apex] < 2 * opposite[left] && of_end > 0 &&
                of_end == inverse_masses_[component.atoms[right]]) {
                const auto values = std::bit_cast<std::array<double, parameter_count<Settle>>>(
                    Settle::prepare(of_apex, of_end, opposite[left], opposite[apex]));
                atoms_ = {component.atoms[apex], component.atoms[left], component.atoms[right]};
                clusters_[form_index<ClusterForm, Settle>].add(atoms_, values);
                return true;
            }
        }
        return false;
    }

    bool add_star(const Component& component) {
        const std::vector<Constraint>& bonds = component.bonds;
        if (bonds.size() > most_star_ends) {
            return false;
        }
        // The search began at the centre or next to it.
        const std::int32_t centre = bonds.back().first;
        atoms_ = {component.atoms[centre]};
        for (const Constraint& bond : bonds) {
            if (bond.first != centre && bond.second != centre) {
                return false;
            }
            atoms_.push_back(component.atoms[bond.first + bond.second - centre]);
            if (bonds.size() > 1 && inverse_masses_[atoms_.back()] == 0) {
                return false;  // Frozen ends can make the equations singular.
            }
        }
        row_.clear();
        for (const std::int32_t atom : atoms_) {
            row_.push_back(inverse_masses_[atom]);
        }
        for (const Constraint& bond : bonds) {
            row_.push_back(square(bond.length));
        }
        clusters_[form_index<ClusterForm, Star<1>> + bonds.size() - 1].add(atoms_, row_);
        return true;
    }

    void add_network(const Component& component) {
        const std::int32_t offset = networks_.atom_starts.back();
        for (const std::int32_t atom : component.atoms) {
            networks_.atoms.push_back(atom);
            networks_.inverse_masses.push_back(inverse_masses_[atom]);
        }
        std::vector<std::uint64_t> colours_at(component.atoms.size());
        std::vector<std::vector<NetworkBond>> by_colour;
        for (const Constraint& bond : component.bonds) {
            const std::size_t colour = std::countr_one(colours_at[bond.first] | colours_at[bond.second]);
            colours_at[bond.first] |= std::uint64_t{1} << colour;
            colours_at[bond.second] |= std::uint64_t{1} << colour;
            by_colour.resize(std::max(by_colour.size(), colour + 1));
            const double mobility =
                inverse_masses_[component.atoms[bond.first]] + inverse_masses_[component.atoms[bond.second]];
            by_colour[colour].push_back(
                {offset + bond.first, offset + bond.second, square(bond.length), over_relaxation / mobility});
        }
        for (const std::vector<NetworkBond>& bonds : by_colour) {
            networks_.bonds.insert(networks_.bonds.end(), bonds.begin(), bonds.end());
            networks_.bond_starts.push_back(static_cast<std::int32_t>(networks_.bonds.size()));
        }
        networks_.atom_starts.push_back(static_cast<std::int32_t>(networks_.atoms.size()));
        networks_.colour_starts.push_back(static_cast<std::int32_t>(networks_.bond_starts.size() - 1));
    }

    std::span<const double> inverse_masses_;
    std::vector<InstanceBuilder> clusters_;  ///< For each form.
    ConstraintNetworks networks_;
    std::vector<std::int32_t> atoms_;
    std::vector<double> row_;
};

}  // namespace

std::vector<double> inverse_masses_of(const System& system, const Protocol& protocol) {
    std::vector<double> inverse_masses(system.atom_count());
    for (std::size_t atom = 0; atom < inverse_masses.size(); ++atom) {
        const bool is_frozen =
            std::ranges::all_of(protocol.frozen, [&](GroupMask groups) { return (groups & system.groups[atom]) != 0; });
        inverse_masses[atom] = is_frozen || system.masses[atom] == 0 ? 0 : 1 / system.masses[atom];
    }
    return inverse_masses;
}

ConstraintPlan plan_constraints(const System& system, std::span<const double> inverse_masses) {
    if (system.constraints.empty()) {
        return {};
    }
    ConstraintGraph graph(system, inverse_masses);
    PlanBuilder builder(inverse_masses);
    Component component;
    for (std::size_t atom = 0; atom < system.atom_count(); ++atom) {
        if (graph.gather(static_cast<std::int32_t>(atom), component)) {
            builder.add(component);
        }
    }
    return std::move(builder).finish();
}

}  // namespace brisk

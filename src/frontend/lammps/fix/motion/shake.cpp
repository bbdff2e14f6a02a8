// The fixes shake and rattle.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <set>

#include "frontend/lammps/arguments.h"
#include "frontend/lammps/fix/fix.h"
#include "frontend/lammps/fix/program.h"
#include "frontend/lammps/formula/snapshot.h"
#include "model/instance_builder.h"
#include "physics/bonded/registry.h"
#include "plan/constraint_solver.h"

namespace brisk::lammps {
namespace {

/// Which bonds and angles to hold.
struct HeldKinds {
    std::set<int> bond_types, angle_types, atom_types;
    std::vector<double> masses;

    bool has_atom(const World& world, std::size_t atom) const {
        constexpr double mass_tolerance = 0.1;
        return atom_types.contains(world.atoms.types[atom]) || std::ranges::any_of(masses, [&](double mass) {
                   return std::abs(world.mass_of(atom) - mass) <= mass_tolerance;
               });
    }
};

/// A held bond, or the far side of a held angle.
struct Link {
    std::int64_t first_id, second_id;
    std::int64_t center_id;  ///< The atom whose groups lose the degree of freedom.
    std::int32_t bond_type;
    std::int32_t other_bond_type = -1, angle_type = -1;
};

/// An angle is held only if its two bonds are all that is held at its apex.
std::vector<Link> find_links(const World& world, Groups group, const HeldKinds& selection) {
    const Atoms& atoms = world.atoms;
    const AtomIndex index(atoms.ids);
    std::vector<Link> links;
    std::vector<std::vector<std::size_t>> links_at(atoms.size());
    const BondedTerms& bonds = world.topology.bonds();
    for (std::size_t bond = 0; bond < bonds.size(); ++bond) {
        const std::span<const std::int64_t> ids = bonds.atoms_of(bond);
        const std::size_t a = *index.find(ids[0]), b = *index.find(ids[1]);
        if (atoms.in(a, group) && atoms.in(b, group) &&
            (selection.bond_types.contains(bonds.types[bond]) || selection.has_atom(world, a) ||
             selection.has_atom(world, b))) {
            links_at[a].push_back(links.size());
            links_at[b].push_back(links.size());
            links.push_back({ids[0], ids[1], std::min(ids[0], ids[1]), bonds.types[bond]});
        }
    }
    for (std::size_t atom = 0; atom < atoms.size(); ++atom) {
        for (const std::size_t link : links_at[atom]) {
            links[link].center_id = links_at[atom].size() > 1 ? atoms.ids[atom] : links[link].center_id;
        }
    }
    const BondedTerms& angles = world.topology.angles();
    for (std::size_t angle = 0; angle < angles.size(); ++angle) {
        const std::span<const std::int64_t> ids = angles.atoms_of(angle);
        std::vector<std::size_t>& legs = links_at[*index.find(ids[1])];
        const auto end_of = [&](std::size_t leg) { return links[leg].first_id + links[leg].second_id - ids[1]; };
        if (selection.angle_types.contains(angles.types[angle]) && legs.size() == 2 &&
            std::ranges::is_permutation(std::array{end_of(legs[0]), end_of(legs[1])}, std::array{ids[0], ids[2]})) {
            links.push_back(
                {ids[0], ids[2], ids[1], links[legs[0]].bond_type, links[legs[1]].bond_type, angles.types[angle]});
            legs.clear();
        }
    }
    return links;
}

double rest_value(const BondedTerms& terms, std::size_t type) {
    if (type >= terms.rest_values.size() || !(terms.rest_values[type] > 0)) {
        throw Error(fmt::format("a {0} of type {1} is constrained, but {0}_coeff gives it no rest value", terms.name,
                                type + 1));
    }
    return terms.rest_values[type];
}

double length_of(const Link& link, const Topology& topology) {
    const double a = rest_value(topology.bonds(), link.bond_type);
    if (link.angle_type < 0) {
        return a;
    }
    const double b = rest_value(topology.bonds(), link.other_bond_type);
    const double angle = rest_value(topology.angles(), link.angle_type) * std::numbers::pi / 180;
    return std::sqrt(a * a + b * b - 2 * a * b * std::cos(angle));
}

class Shake : public Fix {
public:
    Shake(const FixName& name, Job& job, Words& words) : Fix(name), stiffness_(1e6 * job.world.units.boltzmann) {
        const World& world = job.world;
        world.require_bonded_kind(0);
        for (const std::shared_ptr<Fix>& other : job.fixes) {
            if (other->id != id && dynamic_cast<const Shake*>(other.get()) != nullptr) {
                words.fail_line(fmt::format("fix {} holds constraints already, and only one fix may", other->id));
            }
        }
        // The constraints are met to within round-off, whatever these allow.
        words.real("the tolerance");
        words.integer("the number of iterations");
        words.integer("the interval of statistics", 0);
        links_ = find_links(world, group, take_selection(words, world));
        for (int axis = 0; axis < 3; ++axis) {
            corrections_.emplace_back(job.world.atoms);
            holding_forces_.emplace_back(job.world.atoms);
        }
    }

    bool modify(Job& /*job*/, std::string_view keyword, Words& words) override {
        const bool is_known = keyword == "virial" || keyword == "energy";
        if (is_known && !words.yes_no(keyword)) {
            words.fail("leaving out the constraints is not supported");
        }
        return is_known;
    }

    void prepare(Job& job) override {
        bool is_behind = false;
        for (const std::shared_ptr<Fix>& other : job.fixes) {
            if (is_behind && style == "rattle" && other->moves_atoms) {
                throw Error(fmt::format("fix {}: rattle must be defined after the integrator, fix {}", id, other->id));
            }
            is_behind = is_behind || other.get() == this;
        }
    }

    void add_to(const World& world, System& system) const override {
        const std::vector<Constraint> own = constraints(world);
        system.constraints.insert(system.constraints.end(), own.begin(), own.end());
    }

    void relax_constraints(System& system) const override {
        InstanceBuilder springs(form_index<ListedForm, HarmonicBond>);
        for (const Constraint& constraint : system.constraints) {
            springs.add(std::array{constraint.first, constraint.second}, std::array{constraint.length, 2 * stiffness_});
        }
        system.listed_terms.push_back({std::move(springs).finish()});
        system.constraints.clear();
    }

    double removed_dof(const World& world, Groups of) const override {
        const AtomIndex index(world.atoms.ids);
        return static_cast<double>(std::ranges::count_if(links_, [&](const Link& link) {
            const std::optional<std::uint32_t> center = index.find(link.center_id);
            return center && world.atoms.in(*center, of);
        }));
    }

    /// The atoms of a cluster have equal shares.
    void add_atom_virials(const Snapshot& now, std::span<Tensor> virials) const override {
        const Box box = now.domain.box();
        const std::vector<std::uint32_t> centers = find_centers(now.world.atoms);
        const std::array forces{holding_forces_[0].in(now), holding_forces_[1].in(now), holding_forces_[2].in(now)};
        std::vector<Tensor> sums(virials.size());
        std::vector<double> sizes(virials.size());
        for (std::size_t atom = 0; atom < virials.size(); ++atom) {
            const Vec3d arm = box.nearest_image(now.positions[atom] - now.positions[centers[atom]]);
            sums[centers[atom]] += outer(arm, {forces[0][atom], forces[1][atom], forces[2][atom]});
            ++sizes[centers[atom]];
        }
        for (std::size_t atom = 0; atom < virials.size(); ++atom) {
            virials[atom] += (1 / sizes[centers[atom]]) * sums[centers[atom]];
        }
    }

    void set_up(Program& program) override {
        // As in LAMMPS, the first forces are those of the positions as they were given.
        find_corrections(program.world(), program.is_resumed());
        const AtomView atoms = program.atoms(group);
        atoms.set_position(atoms.position() +
                           Vector{atoms[corrections_[0]], atoms[corrections_[1]], atoms[corrections_[2]]});
        if (style == "rattle") {
            program.hold(HoldVelocities{});
        }
        hold_from_whole_step(program);
    }

    void post_force(Program& program) override {
        const double step = program.time_step();
        if (style == "shake") {
            return hold(program, step * step);
        }
        // It is the velocities after the coming kick that must keep the distances.
        program.atoms(group).kick(step / 2);
        program.hold(HoldVelocities{});
        program.atoms(group).kick(-step / 2);
    }

    void final_integrate(Program& program) override {
        if (style == "rattle") {
            hold_from_whole_step(program);
        }
    }

    void min_post_force(Program& /*program*/) override {}

private:
    void hold_from_whole_step(Program& program) const { hold(program, square(program.time_step()) / 2); }

    void hold(Program& program, double squared_time) const {
        const auto note_force = [&](double share_of_noted) {
            const AtomView atoms = program.atoms(group);
            for (int axis = 0; axis < 3 && program.keeps_atom_virials(); ++axis) {
                atoms.set(holding_forces_[axis], atoms.force()[axis] + share_of_noted * atoms[holding_forces_[axis]]);
            }
        };
        note_force(0);
        program.hold(HoldByForces{program.time_step(), squared_time});
        note_force(-1);
    }

    /// For each atom, the one at the centre of its cluster.
    std::vector<std::uint32_t> find_centers(const Atoms& atoms) const {
        const AtomIndex index(atoms.ids);
        std::vector<std::uint32_t> centers(atoms.size());
        std::iota(centers.begin(), centers.end(), 0);
        std::vector<bool> is_placed(atoms.size());
        for (const Link& link : links_) {
            const std::optional<std::uint32_t> center = index.find(link.center_id);
            for (const std::int64_t end : {link.first_id, link.second_id}) {
                if (const std::optional<std::uint32_t> atom = index.find(end); atom && center) {
                    if (is_placed[*atom] && centers[*atom] != *center) {
                        throw Error(
                            fmt::format("fix {}: per-atom stress is not supported for chains of constraints", id));
                    }
                    centers[*atom] = *center;
                    is_placed[*atom] = true;
                }
            }
        }
        return centers;
    }

    HeldKinds take_selection(Words& words, const World& world) {
        HeldKinds selection;
        const auto ends_list = [&] {
            constexpr std::array<std::string_view, 7> keywords{"b", "a", "t", "m", "kbond", "mol", ""};
            return std::ranges::count(keywords, words.peek()) > 0;
        };
        do {
            const std::string_view keyword = words.choice("keyword", {"b", "a", "t", "m", "kbond", "mol"});
            do {
                if (keyword == "b") {
                    selection.bond_types.insert(take_type(words, world.topology.bonds()));
                } else if (keyword == "a") {
                    selection.angle_types.insert(take_type(words, world.topology.angles()));
                } else if (keyword == "t") {
                    selection.atom_types.insert(take_type(words, world));
                } else if (keyword == "m") {
                    world.require_masses();
                    selection.masses.push_back(words.positive("the mass"));
                } else if (keyword == "mol") {
                    // It is for fixes that insert molecules during a run.
                    world.molecules.take(words);
                } else {
                    stiffness_ = words.non_negative("the force constant");
                }
            } while (keyword.size() == 1 && !ends_list());
        } while (!words.done());
        return selection;
    }

    std::vector<Constraint> constraints(const World& world) const {
        const AtomIndex index(world.atoms.ids);
        std::vector<Constraint> found;
        for (const Link& link : links_) {
            const std::optional<std::uint32_t> first = index.find(link.first_id), second = index.find(link.second_id);
            if (first && second) {
                found.push_back({static_cast<std::int32_t>(*first), static_cast<std::int32_t>(*second),
                                 length_of(link, world.topology)});
            }
        }
        return found;
    }

    /// The shifts that put the atoms at their distances.
    void find_corrections(const World& world, bool is_resumed) const {
        const Atoms& atoms = world.atoms;
        std::vector<Vec3d> held = atoms.positions;
        if (!is_resumed) {
            System system{.ids = atoms.ids, .types = atoms.types, .constraints = constraints(world)};
            std::vector<double> inverse_masses;
            for (std::size_t atom = 0; atom < atoms.size(); ++atom) {
                system.masses.push_back(world.mass_of(atom));
                inverse_masses.push_back(1 / world.mass_of(atom));
            }
            const ConstraintPlan plan = plan_constraints(system, inverse_masses);
            if (const auto failed = constrain_positions(plan, world.domain.box(), atoms.positions, held).failed_atom) {
                throw Error(
                    fmt::format("fix {}: atom {} is too far from its constrained distances", id, atoms.ids[*failed]));
            }
        }
        for (std::size_t atom = 0; atom < atoms.size(); ++atom) {
            for (int axis = 0; axis < 3; ++axis) {
                corrections_[axis].values()[atom] = held[atom][axis] - atoms.positions[atom][axis];
            }
        }
    }

    double stiffness_;
    std::vector<Link> links_;
    std::vector<AtomColumn> corrections_, holding_forces_;
};

}  // namespace

std::unique_ptr<Fix> fix_shake(const FixName& name, Job& job, Words& words) {
    return std::make_unique<Shake>(name, job, words);
}

}  // namespace brisk::lammps

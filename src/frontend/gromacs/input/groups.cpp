#include "frontend/gromacs/input/groups.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "frontend/gromacs/input/index_groups.h"

namespace brisk::gromacs {
namespace {

/// What becomes of the atoms that a key's groups leave out.
enum class Rest { is_refused, forms_group, stays_unnamed };

class Partitioner {
public:
    Partitioner(const RunInput& input, const std::string& index_file)
        : places_(input.places),
          index_file_(index_file),
          atom_count_(input.topology.atom_count()),
          groups_(index_file.empty() ? default_groups(input.topology) : read_index(index_file)) {}

    Partition make(std::string_view key, const std::vector<std::string>& names, Rest rest) const {
        constexpr std::uint8_t unassigned = 255;
        if (names.empty()) {
            return {{"rest"}, {}};
        }
        if (names.size() >= unassigned) {
            fail(key, fmt::format("there can be at most {} groups", unassigned - 1));
        }
        Partition partition{.of_atom = std::vector(atom_count_, unassigned)};
        for (const std::string& name : names) {
            const IndexGroup& group = find(key, name);
            partition.names.push_back(group.name);
            for (const std::size_t atom : group.atoms()) {
                if (atom >= atom_count_) {
                    fail(key, fmt::format("{} of {} has atom {}, but there are only {}", name, index_file_, atom + 1,
                                          atom_count_));
                }
                const std::uint8_t earlier = std::exchange(partition.of_atom[atom], partition.names.size() - 1);
                if (earlier != unassigned) {
                    fail(key, fmt::format("atom {} is in {} and again in {}", atom + 1, names[earlier], name));
                }
            }
        }
        if (const auto first = std::ranges::find(partition.of_atom, unassigned); first != partition.of_atom.end()) {
            if (rest == Rest::is_refused) {
                fail(key, fmt::format("{} atoms are in none of the groups; the first is atom {}",
                                      std::ranges::count(partition.of_atom, unassigned),
                                      first - partition.of_atom.begin() + 1));
            }
            std::ranges::replace(partition.of_atom, unassigned, static_cast<std::uint8_t>(names.size()));
            if (rest == Rest::forms_group) {
                partition.names.emplace_back("rest");
            }
        } else if (names.size() == 1) {
            partition.of_atom = {};
        }
        return partition;
    }

private:
    [[noreturn]] void fail(std::string_view key, std::string_view text) const {
        throw InputError(fmt::format("{}: {}: {}", places_.of(key), key, text));
    }

    const IndexGroup& find(std::string_view key, const std::string& name) const {
        std::string known;
        for (const IndexGroup& group : groups_) {
            if (equal_but_for_case(group.name, name)) {
                return group;
            }
            known += ' ' + group.name;
        }
        fail(key, index_file_.empty()
                      ? fmt::format("{} is not a default group; give an index file with -n, or choose from:{:.600}",
                                    name, known)
                      : fmt::format("{} has no group {}; it has:{:.600}", index_file_, name, known));
    }

    const KeyPlaces& places_;
    std::string index_file_;
    std::size_t atom_count_;
    std::vector<IndexGroup> groups_;
};

/// Makes one group, under the first name, of all but the rest.
void merge_named_groups(Partition& partition, std::size_t named_count) {
    for (std::uint8_t& group : partition.of_atom) {
        group = group < named_count ? 0 : 1;
    }
    if (named_count > 1) {
        partition.names.erase(partition.names.begin() + 1,
                              partition.names.begin() + static_cast<std::ptrdiff_t>(named_count));
    }
}

int frozen_directions(const RunInput& input, std::size_t atom) {
    const std::array<bool, 3>& frozen = input.parameters.freezedim[input.groups.freeze[atom]];
    return static_cast<int>(std::ranges::count(frozen, true));
}

void spare_frozen_atoms(RunInput& input, Problems& problems) {
    Partition& moving = input.groups.centre_of_mass;
    const std::size_t atom_count = input.topology.atom_count();
    std::size_t partly_frozen = 0, left_out = 0;
    for (std::size_t atom = 0; atom < atom_count; ++atom) {
        const int frozen = frozen_directions(input, atom);
        if (frozen == 3) {
            moving.of_atom.resize(atom_count);
            moving.of_atom[atom] = static_cast<std::uint8_t>(moving.names.size());
        } else if (moving[atom] == moving.names.size()) {
            ++left_out;
        } else if (frozen > 0) {
            ++partly_frozen;
        }
    }
    if (partly_frozen > 0) {
        problems.add(Severity::warning, input.places.of("freezedim"),
                     fmt::format("{} partly frozen atoms count towards a centre of mass whose motion is removed",
                                 partly_frozen));
    }
    if (left_out > 0) {
        problems.add(Severity::warning, input.places.of("comm-grps"),
                     fmt::format("{} atoms are in none of comm-grps, so momentum is not conserved", left_out));
    }
}

/// For each atom, twice its degrees of freedom: the two atoms of a constraint share its cost, as far as they can.
void count_half_freedoms(const RunInput& input, const MoleculeType& molecule, std::size_t first,
                         std::vector<int>& halves) {
    halves.resize(molecule.atoms.size());
    for (std::size_t atom = 0; atom < halves.size(); ++atom) {
        halves[atom] = molecule.atoms[atom].is_site ? 0 : 2 * (3 - frozen_directions(input, first + atom));
    }
    for (const Function function : {Function::constraint, Function::unbonded_constraint}) {
        const std::vector<std::int32_t>& atoms = molecule.interactions[function].atoms;
        for (std::size_t index = 0; index < atoms.size(); index += 2) {
            int &a = halves[atoms[index]], &b = halves[atoms[index + 1]];
            const int cost = a > 0 && b > 0 ? 1 : 2;
            a = std::max(a - cost, 0);
            b = std::max(b - cost, 0);
        }
    }
    for (const std::int32_t atom : molecule.interactions[Function::settle].atoms) {
        halves[atom] = std::max(halves[atom] - 2, 0);
    }
}

void count_degrees_of_freedom(RunInput& input) {
    struct Body {
        double freedoms = 0;
        std::array<bool, 3> moves{};
    };
    const Groups& groups = input.groups;
    std::vector<TemperatureGroup>& heated = input.parameters.temperature_groups;
    std::vector<Body> bodies(groups.centre_of_mass.names.size() + 1);
    std::vector<std::vector<double>> shared_atoms(heated.size(), std::vector<double>(bodies.size()));
    std::vector<int> halves;
    input.topology.for_each_molecule([&](const MoleculeType& molecule, std::size_t first) {
        count_half_freedoms(input, molecule, first, halves);
        for (std::size_t index = 0, atom = first; index < halves.size(); ++index, ++atom) {
            Body& body = bodies[groups.centre_of_mass[atom]];
            body.freedoms += halves[index] / 2.0;
            for (int axis = 0; axis < 3; ++axis) {
                body.moves[axis] |=
                    !molecule.atoms[index].is_site && !input.parameters.freezedim[groups.freeze[atom]][axis];
            }
            heated[groups.temperature[atom]].degrees_of_freedom += halves[index] / 2.0;
            ++shared_atoms[groups.temperature[atom]][groups.centre_of_mass[atom]];
        }
    });
    const CommMode mode = input.parameters.comm_mode;
    for (std::size_t group = 0; mode != CommMode::none && group < heated.size(); ++group) {
        // Each centre of mass takes the same share of every degree of freedom in its body.
        double atoms = 0, kept = 0;
        for (std::size_t index = 0; index < bodies.size(); ++index) {
            const Body& body = bodies[index];
            const double held = index + 1 == bodies.size()  ? 0
                                : mode == CommMode::angular ? 6
                                                            : std::ranges::count(body.moves, true);
            atoms += body.freedoms > 0 ? shared_atoms[group][index] : 0;
            kept += body.freedoms > held ? shared_atoms[group][index] * (1 - held / body.freedoms) : 0;
        }
        heated[group].degrees_of_freedom *= atoms > 0 ? kept / atoms : 0;
    }
}

}  // namespace

void assign_groups(RunInput& input, const Preparation& preparation, const std::string& index_file, Problems& problems) {
    const Partitioner partitioner(input, index_file);
    bool is_sound = true;
    const auto assign = [&](Partition& partition, std::string_view key, const std::vector<std::string>& names,
                            Rest rest) {
        is_sound &= problems.attempt([&] { partition = partitioner.make(key, names, rest); });
    };
    Parameters& parameters = input.parameters;
    Groups& groups = input.groups;
    assign(groups.temperature, "tc-grps", preparation.tc_grps,
           has_reference_temperature(parameters) ? Rest::is_refused : Rest::forms_group);
    assign(groups.energy, "energygrps", preparation.energygrps, Rest::forms_group);
    assign(groups.freeze, "freezegrps", preparation.freezegrps, Rest::forms_group);
    assign(groups.centre_of_mass, "comm-grps", preparation.comm_grps, Rest::stays_unnamed);
    assign(groups.compressed_output, "compressed-x-grps", preparation.compressed_x_grps, Rest::forms_group);
    if (!is_sound) {
        return;
    }
    merge_named_groups(groups.compressed_output, preparation.compressed_x_grps.size());
    parameters.temperature_groups.resize(groups.temperature.names.size());
    parameters.freezedim.resize(groups.freeze.names.size());
    count_degrees_of_freedom(input);
    if (parameters.comm_mode != CommMode::none) {
        spare_frozen_atoms(input, problems);
    }
}

}  // namespace brisk::gromacs

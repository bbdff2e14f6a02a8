#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "frontend/lammps/arguments.h"
#include "frontend/lammps/command.h"
#include "frontend/lammps/commands/per_atom_values.h"
#include "frontend/lammps/commands/selection.h"
#include "frontend/lammps/formula/formula.h"
#include "frontend/lammps/script/console.h"
#include "frontend/lammps/state/random.h"

namespace brisk::lammps {
namespace {

Selection take_selection(Job& job, Words& words) {
    const Atoms& atoms = job.world.atoms;
    const std::string_view style = words.choice("style", {"atom", "type", "mol", "group", "region"});
    if (style == "group" || style == "region") {
        return style == "group" ? take_group_members(job, words) : take_region_members(job, words);
    }
    if (style == "type") {
        const TypeRange types = take_types(words, job.world);
        return select_atoms(atoms, [&](std::size_t atom) {
            return atoms.types[atom] >= types.first && atoms.types[atom] <= types.last;
        });
    }
    atoms.require(style);
    const std::vector<std::int64_t>& ids = style == "mol" ? atoms.molecules : atoms.ids;
    const IntegerRange range = take_range(words, "the ID", words.peek().starts_with('*') ? 1 : 0, Atoms::largest_id);
    return select_atoms(atoms, [&](std::size_t atom) { return ids[atom] >= range.first && ids[atom] <= range.second; });
}

/// Takes one keyword's values and gives them to the chosen atoms. Each function returns how many changes it made.
struct Setter {
    Job& job;
    Words& words;
    Atoms& atoms;
    const Selection& chosen;
    std::string_view keyword;

    template <class Assign>
    std::size_t assign(const Assign& assign_one) {
        // Generated scripts set atoms one by one, so a plain number is not spread over all atoms first.
        const bool is_variable = words.peek().starts_with("v_");
        const std::vector<double> values =
            is_variable ? values_now(job, compile_formula({job, Shape::per_atom}, words.word("the value")))
                        : std::vector{words.real("the value")};
        for (std::size_t atom = 0; atom < atoms.size(); ++atom) {
            if (chosen[atom]) {
                assign_one(atom, values[is_variable ? atom : 0]);
            }
        }
        return count_of(chosen);
    }

    /// As in LAMMPS, a variable's value is cut down to a whole number.
    std::int64_t whole(double value, std::int64_t least, std::int64_t most) const {
        const bool is_variable = words[words.position() - 1].starts_with("v_");
        if (value < static_cast<double>(least) || std::trunc(value) > static_cast<double>(most) ||
            (!is_variable && value != std::trunc(value))) {
            words.fail(
                fmt::format("{} must be a whole number from {} to {}, but is {:g}", keyword, least, most, value));
        }
        return static_cast<std::int64_t>(value);
    }

    std::size_t type() {
        if (const std::optional<int> labelled =
                words.peek().starts_with("v_") ? std::nullopt : job.world.labels.accept(words)) {
            return give_type(chosen, *labelled);
        }
        return assign(
            [&](std::size_t atom, double value) { atoms.types[atom] = whole(value, 1, job.world.type_count()) - 1; });
    }

    std::size_t molecule() {
        atoms.require("mol");
        return assign(
            [&](std::size_t atom, double value) { atoms.molecules[atom] = whole(value, 0, Atoms::largest_id); });
    }

    std::size_t charge() {
        atoms.require("q");
        return assign([&](std::size_t atom, double value) { atoms.charges[atom] = value; });
    }

    std::size_t component() {
        std::vector<Vec3d>& vectors = keyword[0] == 'v' ? atoms.velocities : atoms.positions;
        return assign([&](std::size_t atom, double value) { vectors[atom][keyword.back() - 'x'] = value; });
    }

    std::size_t image() {
        constexpr std::int64_t most = 1'000'000'000;
        for (int axis = 0; axis < 3; ++axis) {
            const std::int64_t limit = job.world.domain.is_periodic(axis) ? most : 0;
            if (!words.accept("NULL")) {
                assign([&](std::size_t atom, double value) { atoms.images[atom][axis] = whole(value, -limit, limit); });
            }
        }
        return count_of(chosen);
    }

    std::size_t random_type() {
        const int new_type = take_type(words, job.world);
        return give_type(take_random_atoms(), new_type);
    }

    std::size_t give_type(const Selection& changed, int new_type) {
        for (std::size_t atom = 0; atom < atoms.size(); ++atom) {
            atoms.types[atom] = changed[atom] ? new_type : atoms.types[atom];
        }
        return count_of(changed);
    }

    Selection take_random_atoms() {
        if (keyword == "type/fraction") {
            const double chance = take_fraction(words);
            const std::int32_t seed = take_seed(words);
            return select_atoms(atoms, [&](std::size_t atom) {
                return chosen[atom] && ParkMiller::at(atoms.positions[atom], seed).uniform() <= chance;
            });
        }
        const auto eligible = static_cast<std::int64_t>(count_of(chosen));
        const std::size_t wanted = keyword == "type/ratio"
                                       ? static_cast<std::size_t>(take_fraction(words) * static_cast<double>(eligible))
                                       : words.integer("the number of atoms", 0, eligible);
        return random_subset(chosen, wanted, take_seed(words, Marsaglia::largest_seed));
    }

    std::size_t term_type() {
        BondedTerms& terms = *std::ranges::find(job.world.topology.kinds, keyword, &BondedTerms::name);
        const int new_type = take_type(words, terms);
        const AtomIndex index(atoms.ids);
        std::size_t count = 0;
        for (std::size_t term = 0; term < terms.size(); ++term) {
            if (std::ranges::all_of(terms.atoms_of(term),
                                    [&](std::int64_t id) { return chosen[index.find(id).value()]; })) {
                terms.types[term] = new_type;
                ++count;
            }
        }
        return count;
    }
};

struct Property {
    std::string_view name;
    std::size_t (Setter::*set)();
};

constexpr Property properties[] = {
    {"type", &Setter::type},
    {"type/fraction", &Setter::random_type},
    {"type/ratio", &Setter::random_type},
    {"type/subset", &Setter::random_type},
    {"mol", &Setter::molecule},
    {"charge", &Setter::charge},
    {"x", &Setter::component},
    {"y", &Setter::component},
    {"z", &Setter::component},
    {"vx", &Setter::component},
    {"vy", &Setter::component},
    {"vz", &Setter::component},
    {"image", &Setter::image},
    {"bond", &Setter::term_type},
    {"angle", &Setter::term_type},
    {"dihedral", &Setter::term_type},
    {"improper", &Setter::term_type},
};

void set(Job& job, Words& words) {
    job.world.require_box();
    const Selection chosen = take_selection(job, words);
    job.console.write("Setting atom values ...\n");
    do {
        const Property& property = words.entry("keyword", properties);
        Setter setter{job, words, job.world.atoms, chosen, property.name};
        job.console.write(fmt::format("  {} settings made for {}\n", (setter.*property.set)(), property.name));
    } while (!words.done());
}

}  // namespace

CommandTable set_commands() { return {{"set", set}}; }

}  // namespace brisk::lammps

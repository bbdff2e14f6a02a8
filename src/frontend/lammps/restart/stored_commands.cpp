// Settings and force fields are stored as commands, whose meaning the manual of LAMMPS keeps from changing.

#include <fmt/format.h>

#include <algorithm>

#include "frontend/lammps/bonded/coefficients.h"
#include "frontend/lammps/command.h"
#include "frontend/lammps/pair/pair_settings.h"
#include "frontend/lammps/restart/restart_file.h"
#include "frontend/lammps/state/world.h"

namespace brisk::lammps {
namespace {

/// A file is data: it may name only these commands, and nothing in it is substituted.
void run_stored(Job& job, const Checkpoint& file, std::string_view section,
                std::initializer_list<std::string_view> allowed) {
    Words words(fmt::format("{} ({})", file.path(), section), {.comment = 0});
    std::int64_t number = 0;
    for (const std::string& line : file.texts(section)) {
        words.assign(++number, line);
        const std::string_view name = words.choice("command", allowed);
        words.set_subject(name);
        words.blame([&] { std::ranges::find(all_commands(), name, &Command::name)->run(job, words); });
        words.finish();
    }
}

void save_labels(const TypeLabels& labels, int type_count, std::string_view kind, Checkpoint& file) {
    if (labels.empty()) {
        return;
    }
    Checkpoint::Texts texts;
    for (int type = 0; type < type_count; ++type) {
        texts.emplace_back(labels.of(type));
    }
    file.set(fmt::format("{}s/labels", kind), std::move(texts));
}

void restore_labels(TypeLabels& labels, int type_count, std::string_view kind, const Checkpoint& file) {
    const std::string section = fmt::format("{}s/labels", kind);
    Words words(fmt::format("{} ({})", file.path(), section), {.comment = 0});
    for (int type = 0; file.has(section) && type < type_count; ++type) {
        words.assign(type + 1, file.texts(section, type_count)[type]);
        if (!words.done()) {
            labels.take(words, type);
        }
    }
}

std::string special_bonds_command(const SpecialWeights& special) {
    return fmt::format("special_bonds lj {} coul {} angle {} dihedral {}", fmt::join(special.van_der_waals, " "),
                       fmt::join(special.coulomb, " "), special.only_in_angles ? "yes" : "no",
                       special.only_in_dihedrals ? "yes" : "no");
}

}  // namespace

void save_settings(const Job& job, Checkpoint& file) {
    const World& world = job.world;
    std::string boundary = "boundary";
    for (int axis = 0; axis < 3; ++axis) {
        boundary += fmt::format(" {}{}", static_cast<char>(world.domain.lower_faces[axis]),
                                static_cast<char>(world.domain.upper_faces[axis]));
    }
    file.set("settings", Checkpoint::Texts{fmt::format("units {}", world.units.name),
                                           fmt::format("atom_style {}", world.atoms.style.name),
                                           fmt::format("dimension {}", world.domain.dimension), boundary});
}

void restore_settings(Job& job, const Checkpoint& file) {
    const std::string_view units = job.world.units.name;
    const double skin = job.world.skin;
    run_stored(job, file, "settings", {"units", "atom_style", "dimension", "boundary"});
    if (job.world.units.name == units) {
        job.world.skin = skin;
    }
}

void save_force_field(const Job& job, Checkpoint& file) {
    const World& world = job.world;
    save_labels(world.labels, world.type_count(), "atom", file);
    Checkpoint::Texts commands{special_bonds_command(world.topology.special)};
    job.pair.append_commands(world, commands);
    for (const BondedTerms& terms : world.topology.kinds) {
        save_labels(terms.labels, terms.type_count, terms.name, file);
        append_bonded_commands(terms, commands);
    }
    file.set("force_field", std::move(commands));
}

void restore_force_field(Job& job, const Checkpoint& file) {
    World& world = job.world;
    restore_labels(world.labels, world.type_count(), "atom", file);
    for (BondedTerms& terms : world.topology.kinds) {
        restore_labels(terms.labels, terms.type_count, terms.name, file);
    }
    run_stored(job, file, "force_field",
               {"special_bonds", "pair_style", "pair_modify", "pair_coeff", "bond_style", "bond_coeff", "angle_style",
                "angle_coeff", "dihedral_style", "dihedral_coeff", "improper_style", "improper_coeff"});
}

}  // namespace brisk::lammps

#include "frontend/lammps/restart/restart_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "frontend/lammps/commands/selection.h"
#include "frontend/lammps/state/world.h"

namespace brisk::lammps {
namespace {

constexpr std::string_view restart_kind = "lmp";

// Files count types from one, as scripts do.

void save_types(Checkpoint& file, std::string_view name, std::span<const std::int32_t> types) {
    Checkpoint::Integers numbers(types.size());
    std::ranges::transform(types, numbers.begin(), [](std::int32_t type) { return type + 1; });
    file.set(name, std::move(numbers));
}

std::vector<std::int32_t> restored_types(const Checkpoint& file, std::string_view name, int type_count,
                                         std::optional<std::size_t> count) {
    const Checkpoint::Integers& numbers = file.integers_within(name, 1, type_count, count);
    std::vector<std::int32_t> types(numbers.size());
    std::ranges::transform(numbers, types.begin(), [](std::int64_t n) { return static_cast<std::int32_t>(n - 1); });
    return types;
}

std::uint32_t atom_named(const Checkpoint& file, std::string_view section, const AtomIndex& index, std::int64_t id) {
    const std::optional<std::uint32_t> atom = index.find(id);
    if (!atom) {
        file.fail(section, fmt::format("names atom {}, which the file lacks", id));
    }
    return *atom;
}

void save_labels(Checkpoint& file, std::string_view kind, const TypeLabels& labels, int type_count) {
    Checkpoint::Texts names;
    for (int type = 0; type < type_count && !labels.empty(); ++type) {
        names.emplace_back(labels.of(type));
    }
    if (!names.empty()) {
        file.set(fmt::format("{}s/labels", kind), std::move(names));
    }
}

void restore_labels(const Checkpoint& file, std::string_view kind, TypeLabels& labels, int type_count) {
    const std::string section = fmt::format("{}s/labels", kind);
    if (!file.has(section)) {
        return;
    }
    const Checkpoint::Texts& names = file.texts(section);
    if (std::ssize(names) != type_count) {
        file.fail(section, "does not fit the number of types");
    }
    for (int type = 0; type < type_count; ++type) {
        if (!names[type].empty()) {
            labels.set(type, names[type]);
        }
    }
}

void save_clock(const Clock& clock, Checkpoint& file) {
    file.set_integer("step", clock.step);
    file.set_real("time_step", clock.time_step);
    file.set_integer("time_mark/step", clock.anchor_step);
    file.set_real("time_mark/time", clock.anchor_time);
}

Clock restored_clock(const Checkpoint& file) {
    return {file.integer("step", 0, Clock::last_step), file.real("time_step"),
            file.integer("time_mark/step", 0, Clock::last_step), file.real("time_mark/time")};
}

void save_domain(const Domain& domain, Checkpoint& file) {
    file.set_vectors("box/corners", std::array{domain.lo, domain.hi});
    file.set_vectors("box/first_corners", std::array{domain.initial.lo, domain.initial.hi});
    if (domain.triclinic) {
        file.set("box/tilts", Checkpoint::Reals{domain.xy, domain.xz, domain.yz});
    }
}

void restore_domain(Domain& domain, const Checkpoint& file) {
    domain.triclinic = file.has("box/tilts");
    const Vec3d tilts = domain.triclinic ? file.vectors("box/tilts", 1)[0] : Vec3d{};
    domain.xy = tilts.x;
    domain.xz = tilts.y;
    domain.yz = tilts.z;
    const std::vector<Vec3d> corners = file.vectors("box/corners", 2), first = file.vectors("box/first_corners", 2);
    domain.lo = corners[0];
    domain.hi = corners[1];
    domain.establish();
    // Shrinking faces have their margins already.
    domain.lo = corners[0];
    domain.hi = corners[1];
    domain.initial = {first[0], first[1]};
}

void save_atoms(const World& world, Checkpoint& file) {
    const Atoms& atoms = world.atoms;
    file.set("masses", world.masses);
    save_labels(file, "atom", world.labels, world.type_count());
    file.set("atoms/ids", atoms.ids);
    save_types(file, "atoms/types", atoms.types);
    file.set_vectors("atoms/positions", atoms.positions);
    file.set_images("atoms/images", atoms.images);
    file.set_vectors("atoms/velocities", atoms.velocities);
    if (atoms.style.is_molecular()) {
        file.set("atoms/molecules", atoms.molecules);
    }
    if (atoms.style.has_charges) {
        file.set("atoms/charges", atoms.charges);
    }
}

void restore_atoms(World& world, const Checkpoint& file) {
    world.masses = file.reals("masses");
    if (world.masses.empty() || world.masses.size() > World::most_types ||
        !std::ranges::all_of(world.masses, [](double mass) { return mass >= 0 && std::isfinite(mass); })) {
        file.fail("masses", "makes no sense");
    }
    restore_labels(file, "atom", world.labels, world.type_count());
    Atoms& atoms = world.atoms;
    const Checkpoint::Integers& ids = file.integers_within("atoms/ids", 1, Atoms::largest_id);
    const std::size_t count = ids.size();
    Atoms::check_room(static_cast<double>(count));
    atoms.types = restored_types(file, "atoms/types", world.type_count(), count);
    atoms.positions = file.vectors("atoms/positions", count);
    atoms.complete_new_atoms();
    atoms.ids = ids;
    atoms.images = file.images("atoms/images", count);
    atoms.velocities = file.vectors("atoms/velocities", count);
    if (atoms.style.is_molecular()) {
        atoms.molecules = file.integers("atoms/molecules", count);
    }
    if (atoms.style.has_charges) {
        atoms.charges = file.reals("atoms/charges", count);
    }
}

void save_groups(const World& world, Checkpoint& file) {
    Checkpoint::Texts names = world.groups.ids();
    std::erase(names, "all");
    for (const std::string& name : names) {
        const Groups group = world.groups.at(name);
        Checkpoint::Integers members;
        for (std::size_t atom = 0; atom < world.atoms.size(); ++atom) {
            if (world.atoms.in(atom, group)) {
                members.push_back(world.atoms.ids[atom]);
            }
        }
        file.set("group/" + name, std::move(members));
    }
    file.set("groups", std::move(names));
}

void restore_groups(World& world, const Checkpoint& file, const AtomIndex& index) {
    for (const std::string& name : file.texts("groups")) {
        const Groups group = find_or_add_group(world, name);
        const std::string section = "group/" + name;
        for (const std::int64_t id : file.integers(section)) {
            world.atoms.groups[atom_named(file, section, index, id)] |= group;
        }
    }
}

void save_terms(const BondedTerms& terms, Checkpoint& file) {
    if (terms.type_count > 0) {
        file.set_integer(fmt::format("{}s/type_count", terms.name), terms.type_count);
        save_types(file, fmt::format("{}s/types", terms.name), terms.types);
        file.set(fmt::format("{}s/atoms", terms.name), terms.atom_ids);
        save_labels(file, terms.name, terms.labels, terms.type_count);
    }
    if (const std::vector<bool>& off = terms.switched_off; std::count(off.begin(), off.end(), true) > 0) {
        file.set(fmt::format("{}s/off", terms.name), Checkpoint::Integers(off.begin(), off.end()));
    }
}

void restore_terms(BondedTerms& terms, const Checkpoint& file, const AtomIndex& index) {
    const std::string count_section = fmt::format("{}s/type_count", terms.name);
    if (!file.has(count_section)) {
        return;
    }
    terms.type_count = static_cast<int>(file.integer(count_section, 1, World::most_types));
    terms.types = restored_types(file, fmt::format("{}s/types", terms.name), terms.type_count, {});
    const std::string section = fmt::format("{}s/atoms", terms.name);
    terms.atom_ids = file.integers(section, terms.arity * terms.size());
    for (const std::int64_t id : terms.atom_ids) {
        atom_named(file, section, index, id);
    }
    restore_labels(file, terms.name, terms.labels, terms.type_count);
    if (const std::string off = fmt::format("{}s/off", terms.name); file.has(off)) {
        const Checkpoint::Integers& flags = file.integers_within(off, 0, 1);
        terms.switched_off.assign(flags.begin(), flags.end());
    }
}

}  // namespace

void write_restart_file(Job& job, const std::string& path) {
    World& world = job.world;
    world.settle_atoms();
    Checkpoint file(restart_kind);
    save_settings(job, file);
    save_clock(world.clock, file);
    save_domain(world.domain, file);
    save_atoms(world, file);
    save_groups(world, file);
    for (const BondedTerms& terms : world.topology.kinds) {
        save_terms(terms, file);
    }
    save_force_field(job, file);
    save_states(job, file);
    file.write(path);
}

void read_restart_file(Job& job, const std::string& path) {
    const Checkpoint file = Checkpoint::read(path, restart_kind);
    World& world = job.world;
    restore_settings(job, file);
    world.clock = restored_clock(file);
    restore_domain(world.domain, file);
    restore_atoms(world, file);
    const AtomIndex index(world.atoms.ids);
    if (index.duplicate()) {
        file.fail("atoms/ids", "has an ID twice");
    }
    restore_groups(world, file, index);
    for (BondedTerms& terms : world.topology.kinds) {
        restore_terms(terms, file, index);
    }
    restore_force_field(job, file);
    restore_states(job, file);
}

}  // namespace brisk::lammps

// What fixes and computes remember. A section's name is like "state/fix 1 nvt/frictions".

#include <fmt/core.h>

#include "frontend/lammps/fix/fix.h"
#include "frontend/lammps/restart/restart_file.h"
#include "frontend/lammps/restart/restarts.h"
#include "frontend/lammps/script/console.h"
#include "frontend/lammps/state/world.h"

namespace brisk::lammps {
namespace {

constexpr std::string_view global_prefix = "state/", per_atom_prefix = "atom_state/";

using Keep = std::function<void(KeptState&)>;

std::string owner_name(const Fix& fix) { return fmt::format("fix {} {}", fix.id, fix.style); }
std::string owner_name(const std::string& id, const Compute& compute) {
    return fmt::format("compute {} {}", id, compute.style);
}

void save_state(Checkpoint& file, const std::string& owner, const Keep& keep) {
    KeptState::Entries entries;
    KeptState state(entries, KeptState::Direction::saving);
    keep(state);
    for (const auto& [name, entry] : entries) {
        file.set(fmt::format("{}{}/{}", entry.is_per_atom ? per_atom_prefix : global_prefix, owner, name),
                 std::move(*entry.values));
    }
}

void claim(Job& job, const std::string& owner, const Keep& keep) {
    if (auto node = job.restarts.unclaimed.extract(owner)) {
        KeptState state(node.mapped(), KeptState::Direction::restoring);
        keep(state);
        job.console.write(fmt::format("Restored the state of {} from the restart file\n", owner));
    }
}

}  // namespace

void save_states(const Job& job, Checkpoint& file) {
    for (const std::shared_ptr<Fix>& fix : job.fixes) {
        save_state(file, owner_name(*fix), [&](KeptState& state) { fix->keep(job.world, state); });
    }
    for (const std::string& id : job.computes.ids()) {
        if (const Compute& compute = job.computes.at(id); compute.keep) {
            save_state(file, owner_name(id, compute), compute.keep);
        }
    }
}

void restore_states(Job& job, const Checkpoint& file) {
    Atoms& atoms = job.world.atoms;
    for (const std::string_view prefix : {global_prefix, per_atom_prefix}) {
        const bool is_per_atom = prefix == per_atom_prefix;
        for (const std::string& section : file.names_under(prefix)) {
            const auto values = std::make_shared<std::vector<double>>(
                file.reals(section, is_per_atom ? std::optional(atoms.size()) : std::nullopt));
            if (is_per_atom) {
                atoms.columns.emplace_back(values);
            }
            const std::size_t slash = section.rfind('/');
            const std::string owner = section.substr(prefix.size(), slash - prefix.size());
            job.restarts.unclaimed[owner][section.substr(slash + 1)] = {values, is_per_atom};
        }
    }
    for (const std::shared_ptr<Fix>& fix : job.fixes) {
        claim_state(job, *fix);
    }
}

void claim_state(Job& job, Fix& fix) {
    claim(job, owner_name(fix), [&](KeptState& state) { fix.keep(job.world, state); });
}

void claim_state(Job& job, const std::string& id, const Compute& compute) {
    if (compute.keep) {
        claim(job, owner_name(id, compute), compute.keep);
    }
}

void drop_unclaimed_states(Job& job) {
    for (const auto& [owner, entries] : job.restarts.unclaimed) {
        job.console.write(fmt::format("The restart file's state of {} is not used\n", owner));
    }
    job.restarts.unclaimed.clear();
}

}  // namespace brisk::lammps

#include "frontend/lammps/compute/contributions.h"

#include <omp.h>

#include <algorithm>
#include <numeric>

#include "engine/simulation.h"
#include "frontend/lammps/bonded/listed_terms.h"
#include "frontend/lammps/fix/fix.h"
#include "frontend/lammps/run/runner.h"
#include "frontend/lammps/run/translation.h"

namespace brisk::lammps {
namespace {

using ContributionFlags = std::array<bool, 7>;

ContributionFlags flags_of(const Contributions& parts) {
    return {parts.pair, parts.bonded[0], parts.bonded[1], parts.bonded[2], parts.bonded[3], parts.kspace, parts.fix};
}

Contributions present_in(const Job& job) {
    const World& world = job.world;
    Contributions present{.kspace = job.pair.long_range.is_on()};
    for (std::size_t kind = 0; kind < present.bonded.size(); ++kind) {
        present.bonded[kind] = world.topology.kinds[kind].size() > 0;
    }
    present.fix = world.topology.cross_terms.size() > 0 ||
                  std::ranges::any_of(job.fixes, [&](const auto& fix) { return fix->adds_virial(world); });
    return present;
}

/// The chosen contributions, or with `chosen` false the others.
System part_of(const Translation& translation, const Contributions& parts, bool chosen) {
    System system = translation.system();
    system.constraints.clear();
    if (parts.pair != chosen) {
        system.force_field.pair_layers.clear();
        system.force_field.embedding_layers.clear();
        system.force_field.three_body_layers.clear();
        system.force_field.uniform_tail = {};
    }
    if (parts.kspace != chosen) {
        system.meshes.clear();
    }
    std::vector<ListedTerms> lists = std::exchange(system.listed_terms, {});
    for (std::size_t index = 0; index < lists.size(); ++index) {
        const std::size_t kind = translation.kind_of(index).value_or(torsion_map_kind);
        const bool counts = lists[index].group_pair    ? parts.pair
                            : kind == torsion_map_kind ? parts.fix
                                                       : parts.bonded[kind];
        if (counts == chosen) {
            system.listed_terms.push_back(std::move(lists[index]));
        }
    }
    return system;
}

template <class Value>
void take_from(std::span<const Value> whole, std::vector<Value>& part) {
    for (std::size_t atom = 0; atom < part.size(); ++atom) {
        part[atom] = whole[atom] + -1.0 * part[atom];
    }
}

}  // namespace

Contributions Contributions::take(Words& words) {
    if (words.done()) {
        return {};
    }
    Contributions parts{false, false, {}, false, false};
    while (!words.done()) {
        const std::string_view keyword =
            words.choice("keyword", {"ke", "pair", "bond", "angle", "dihedral", "improper", "kspace", "fix", "virial"});
        const auto names = [&](std::string_view part) { return keyword == part || keyword == "virial"; };
        parts.kinetic |= keyword == "ke";
        parts.pair |= names("pair");
        parts.kspace |= names("kspace");
        parts.fix |= names("fix");
        parts.bonded = {parts.bonded[0] || names("bond"), parts.bonded[1] || names("angle"),
                        parts.bonded[2] || names("dihedral"), parts.bonded[3] || names("improper")};
    }
    return parts;
}

double potential_energy_of(const Contributions& parts, const Snapshot& now) {
    const Totals& totals = now.results.totals;
    const EnergyParts& energies = now.energies;
    const ContributionFlags flags = flags_of(parts);
    if (std::ranges::count(flags, false) == 0) {
        return totals.potential_energy();
    }
    const std::array values{totals.van_der_waals + energies.coulomb,
                            energies.bonded[0],
                            energies.bonded[1],
                            energies.bonded[2],
                            energies.bonded[3],
                            energies.long_range,
                            energies.torsion_maps + totals.external_energy};
    return std::inner_product(values.begin(), values.end(), flags.begin(), 0.0);
}

const System& system_at(Job& job, const Snapshot& now) {
    if (!now.run.is_running) {
        snapshot_now(job, need::forces);  // Hands the engine the present atoms, unless it has them.
    }
    return job.runner.system();
}

ContributionReader::ContributionReader(Job& job, const Contributions& parts, Needs wanted)
    : job_(job), parts_(parts), wanted_(wanted), threads_(omp_get_max_threads()) {
    const ContributionFlags present = flags_of(present_in(job)), chosen = flags_of(parts);
    bool has_some = false, lacks_some = false;
    for (std::size_t index = 0; index < present.size(); ++index) {
        (chosen[index] ? has_some : lacks_some) |= present[index];
    }
    // What fixes add cannot be computed again.
    const bool has_fixes = present.back() && chosen.back();
    method_ = !lacks_some ? Method::whole
              : !has_some ? Method::none
              : has_fixes ? Method::by_difference
                          : Method::alone;
}

Needs ContributionReader::needs() const {
    const bool reads_run = method_ == Method::whole || method_ == Method::by_difference;
    const bool computes = method_ == Method::alone || method_ == Method::by_difference;
    return (reads_run ? wanted_ : need::nothing) | (computes ? need::positions | need::box : need::nothing);
}

const Frame& ContributionReader::at(const Snapshot& now) const {
    return method_ == Method::whole ? now.results : now.once(this, [&] { return evaluate(now); });
}

Frame ContributionReader::evaluate(const Snapshot& now) const {
    const Fields fields{
        .totals = true, .atom_energies = wanted_ == need::atom_energies, .atom_virials = wanted_ == need::atom_virials};
    if (method_ == Method::none) {
        return {.atom_energies = std::vector<double>(fields.atom_energies ? now.atom_count() : 0),
                .atom_virials = std::vector<Tensor>(fields.atom_virials ? now.atom_count() : 0)};
    }
    system_at(job_, now);
    const Translation& translation = job_.runner.translation();
    const System system = part_of(translation, parts_, method_ == Method::alone);
    State state{now.step,
                now.domain.box(),
                {now.positions.begin(), now.positions.end()},
                {now.images.begin(), now.images.end()},
                std::vector<Vec3d>(now.atom_count())};
    translation.add_sites(state);
    Simulation simulation({.backend = BackendKind::cpu, .threads = threads_, .precision = Precision::full});
    Frame frame = simulation.evaluator(system, state, 1).evaluate(state, fields);
    translation.fold(frame);
    if (method_ == Method::by_difference) {
        frame.totals.virial = now.results.totals.virial + -1.0 * frame.totals.virial;
        take_from<double>(now.results.atom_energies, frame.atom_energies);
        take_from<Tensor>(now.results.atom_virials, frame.atom_virials);
    }
    return frame;
}

}  // namespace brisk::lammps

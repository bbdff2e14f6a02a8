#include <fmt/core.h>

#include <cmath>

#include "frontend/lammps/bonded/torsion_maps.h"
#include "frontend/lammps/fix/fix.h"
#include "frontend/lammps/formula/snapshot.h"
#include "frontend/lammps/pair/potential_file.h"
#include "frontend/lammps/restart/kept_state.h"

namespace brisk::lammps {
namespace {

/// The maps and their terms are kept in the topology, and become listed terms like any other.
class TorsionMaps : public Fix {
public:
    TorsionMaps(const FixName& name, World& world, Words& words) : Fix(name) {
        Topology& topology = world.topology;
        if (!topology.torsion_maps.empty()) {
            words.fail_line("there is a fix cmap already");
        }
        PotentialFile file(words, world.units);
        std::vector<double> maps;
        do {
            std::ranges::copy(file.take_numbers(torsion_map_size, "the values of a map", file.energy_factor()),
                              std::back_inserter(maps));
        } while (file.find_word() != nullptr);
        topology.cross_terms.type_count = static_cast<int>(maps.size() / torsion_map_size);
        topology.torsion_maps = std::move(maps);
    }

    void remove(Job& job) override {
        job.world.topology.torsion_maps.clear();
        job.world.topology.cross_terms = Topology{}.cross_terms;
    }

    void keep(World& world, KeptState& state) override {
        BondedTerms& terms = world.topology.cross_terms;
        std::vector<double> maps(terms.size()), atoms(terms.atom_ids.begin(), terms.atom_ids.end());
        std::ranges::transform(terms.types, maps.begin(), [](std::int32_t type) { return type + 1; });
        state.list("atoms", atoms);
        if (!state.list("maps", maps)) {
            return;
        }
        const AtomIndex index(world.atoms.ids);
        const auto is_map = [&](double map) { return map >= 1 && map <= terms.type_count; };
        const auto is_atom = [&](double atom) { return index.find(std::llround(atom)).has_value(); };
        if (atoms.size() != terms.arity * maps.size() || !std::ranges::all_of(maps, is_map) ||
            !std::ranges::all_of(atoms, is_atom)) {
            throw Error("the crossterms of the restart file name maps or atoms that are not there");
        }
        terms.atom_ids.assign(atoms.begin(), atoms.end());
        terms.types.resize(maps.size());
        std::ranges::transform(maps, terms.types.begin(), [](double map) { return static_cast<int>(map) - 1; });
    }

    bool modify(Job& /*job*/, std::string_view keyword, Words& words) override {
        const bool is_known = keyword == "energy" || keyword == "virial";
        if (is_known && !words.yes_no(keyword)) {
            words.fail(fmt::format("leaving the maps out of the {} is not supported", keyword));
        }
        return is_known;
    }

    ComputeOutputs outputs(const Scope& /*scope*/) const override {
        Quantity sum =
            scalar_quantity(need::potential_sums, [](const Snapshot& now) { return now.energies.torsion_maps; });
        sum.is_extensive = true;
        return {.scalar = sum};
    }
};

}  // namespace

std::unique_ptr<Fix> fix_cmap(const FixName& name, Job& job, Words& words) {
    return std::make_unique<TorsionMaps>(name, job.world, words);
}

}  // namespace brisk::lammps

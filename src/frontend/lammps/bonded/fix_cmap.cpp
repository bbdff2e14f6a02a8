#include <fmt/core.h>

#include "frontend/lammps/bonded/torsion_maps.h"
#include "frontend/lammps/fix/fix.h"
#include "frontend/lammps/formula/snapshot.h"
#include "frontend/lammps/pair/potential_file.h"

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

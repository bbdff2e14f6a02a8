#include "backend/gpu/molecular/pair_lists.h"

#include <algorithm>
#include <cmath>

namespace brisk::gpu::molecular {
namespace {

constexpr std::size_t pair_of_words = 2 * sizeof(unsigned);
/// The longest list over the mean one.
constexpr double expected_spread = 1.35;
constexpr double growth = 1.15;

}  // namespace

PairLists::PairLists(Commons& commons, const System& system, const ListPlan& plan)
    : commons_(commons), module_(commons) {
    const std::size_t clusters = commons.layout.cluster_room;
    cluster_sizes_.reserve_zeros(pair_of_words * clusters);
    labels_.reserve_zeros(sizeof(unsigned) * commons.slot_count());
    inner_rows_.reserve_zeros(pair_of_words * clusters);
    module_.own("uint2", "outer_lengths").reserve_zeros(pair_of_words * clusters);
    module_.own("Coordinates", "centres").reserve(commons.quad_size() * clusters);
    module_.own("float4", "half_sides").reserve(4 * sizeof(float) * clusters);
    module_.own("uint2", "bins").reserve(pair_of_words * system.atom_count());
    module_.own("uint", "brick_counts").reserve_zeros(sizeof(unsigned) * commons.brick_count());
    upload_special_pairs(system);

    const auto expected = [&](double skin) {
        return std::min(expected_spread * plan.entries_per_cluster(skin), static_cast<double>(system.atom_count()));
    };
    reserve_lists(expected(plan.outer_skin), expected(plan.inner_skin));
    module_.include("molecular/sort.cl");
    module_.include("molecular/search.cl");
    module_.compile();
}

void PairLists::upload_special_pairs(const System& system) {
    std::vector<unsigned> starts{0};
    std::vector<unsigned> partners;
    starts.reserve(system.atom_count() + 1);
    partners.reserve(system.special_pairs.partners.size());
    for (const std::uint32_t atom : commons_.system_index) {
        for (const SpecialPartner& partner : system.special_pairs.of(atom)) {
            partners.push_back(commons_.device_index[partner.atom]);
        }
        starts.push_back(partners.size());
    }
    module_.own("const uint", "special_starts").assign(starts);
    module_.own("const uint", "special_partners").assign(partners);
}

void PairLists::reserve_lists(double outer_entries, double inner_entries) {
    Layout& layout = commons_.layout;
    const auto whole_rows = [](double entries) {
        return static_cast<unsigned>(groups_for(static_cast<std::size_t>(entries), team_size) * team_size);
    };
    layout.outer_room = std::max(layout.outer_room, whole_rows(outer_entries));
    // The pair kernel loads two rows for each team before it knows how many there are.
    layout.inner_room =
        std::max({layout.inner_room, whole_rows(inner_entries), 2 * layout.teams_per_cluster * team_size});
    outer_list_.reserve(sizeof(unsigned) * layout.outer_room * layout.cluster_room);
    inner_list_.reserve_zeros(sizeof(unsigned) * layout.inner_room * layout.cluster_room);
}

void PairLists::make_room(const Control& control) {
    const auto wanted = [](unsigned longest, unsigned room) { return longest > room ? growth * longest : 0; };
    reserve_lists(wanted(control.longest_outer, commons_.layout.outer_room),
                  wanted(control.longest_inner, commons_.layout.inner_room));
}

void PairLists::append_search(Launches& launches) const {
    const Layout& layout = commons_.layout;
    launches.push_back(module_.launch("bin_atoms", layout.atom_count, brick_group));
    launches.push_back(module_.launch("scan_bricks", brick_group, brick_group));
    launches.push_back(module_.launch("fill_bricks", layout.atom_count, brick_group));
    launches.push_back(module_.launch("arrange_bricks", commons_.brick_count() * brick_group, brick_group));
    launches.push_back(
        module_.launch("search_clusters", std::size_t{layout.cluster_room} * team_size, team_size, 0, pair_branch));
}

void PairLists::append_pruning(Launches& launches) const {
    launches.push_back(module_.launch("prune_lists", std::size_t{commons_.layout.cluster_room} * team_size, team_size,
                                      0, pair_branch));
}

void PairLists::share_with(Module& module) const {
    module.bind("const uint2", "cluster_sizes", cluster_sizes_);
    module.bind("const uint", "labels", labels_);
    module.bind("const uint", "inner_list", inner_list_);
    module.bind("const uint2", "inner_rows", inner_rows_);
}

std::vector<ListedPair> PairLists::listed_pairs(const Box& box, std::span<const Vec3d> positions) const {
    const Layout& layout = commons_.layout;
    const auto list = inner_list_.read<unsigned>(std::size_t{layout.cluster_room} * layout.inner_room);
    const auto rows = inner_rows_.read<std::array<unsigned, 2>>(layout.cluster_room);
    const auto occupants = commons_.occupants.read<unsigned>(commons_.slot_count());
    const auto places = commons_.places.read<unsigned>(layout.atom_count);
    const Vec3i bits = commons_.image_bits;
    const Vec3i shifts{mask_shift - bits.x, mask_shift - bits.x - bits.y, mask_shift - bits.x - bits.y - bits.z};

    std::vector<ListedPair> pairs;
    const auto add = [&](unsigned slot, unsigned entry) {
        const std::array atoms{occupants[slot], occupants[entry & ((1U << shifts.z) - 1)]};
        const auto i = static_cast<std::int32_t>(commons_.system_index[atoms[0]]);
        const auto j = static_cast<std::int32_t>(commons_.system_index[atoms[1]]);
        Vec3d turns = box.edge_multiples(positions[i] - positions[j]);
        for (int axis = 0; axis < 3; ++axis) {
            const auto image = [&](unsigned word) -> double { return word >> shifts[axis] & ((1U << bits[axis]) - 1); };
            turns[axis] = std::remainder(turns[axis] - image(places[atoms[0]]) + image(places[atoms[1]]) - image(entry),
                                         1 << bits[axis]);
        }
        pairs.push_back({i, j, box.span(turns)});
        pairs.push_back({j, i, -box.span(turns)});
    };
    for (unsigned cluster = 0; cluster < layout.cluster_room; ++cluster) {
        for (const unsigned entry : std::span{list}.subspan(std::size_t{cluster} * layout.inner_room,
                                                            std::size_t{rows[cluster][1]} * team_size)) {
            for (unsigned k = 0; k < cluster_size; ++k) {
                if ((entry >> (mask_shift + k) & 1) != 0) {
                    add(cluster * cluster_size + k, entry);
                }
            }
        }
    }
    return pairs;
}

}  // namespace brisk::gpu::molecular

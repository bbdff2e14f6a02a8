#include "backend/gpu/molecular/pair_lists.h"

#include <algorithm>
#include <cmath>

namespace brisk::gpu::molecular {
namespace {

using SchemeKind = PairScheme::Kind;

constexpr std::size_t word_bytes = sizeof(unsigned);
/// The longest list over the mean one.
constexpr double expected_spread = 1.35;
/// The atoms of the clusters or quads that are listed, over those in reach.
constexpr double expected_slack = 2;
constexpr double growth = 1.15;

}  // namespace

bool is_special(const ForceField& force_field, int bonds_apart) {
    return std::ranges::any_of(force_field.pair_layers,
                               [&](const PairLayer& layer) { return layer.special_scale[bonds_apart - 1] != 1; });
}

PairLists::PairLists(Commons& commons, const System& system, const ListPlan& plan)
    : commons_(commons), plan_(plan), module_(commons) {
    const std::size_t clusters = commons.layout.cluster_room;
    cluster_sizes_.reserve_zeros(2 * word_bytes * clusters);
    labels_.reserve_zeros(word_bytes * commons.slot_count());
    outer_lengths_.reserve_zeros(2 * word_bytes * outer_count());
    inner_lengths_.reserve_zeros(word_bytes * inner_count() * (plan.is(SchemeKind::atom) ? team_size : 2));
    centres_.reserve(commons.quad_size() * clusters);
    half_sides_.reserve(4 * sizeof(float) * clusters);
    if (plan.has_superclusters()) {
        super_centres_.reserve(commons.quad_size() * clusters / clusters_per_super);
        super_half_sides_.reserve(4 * sizeof(float) * clusters / clusters_per_super);
    }
    folds_.reserve_zeros(commons.folding.is_active() ? 4 * word_bytes * commons.slot_count() : 0);
    module_.own("uint2", "bins").reserve(2 * word_bytes * system.atom_count());
    module_.own("uint", "brick_counts").reserve_zeros(word_bytes * count_spacing * commons.brick_count());
    upload_special_pairs(system);
    reserve_expected();

    define_shape(module_);
    module_.define("HAS_EXCLUSIONS", has_exclusions_);
    module_.define("PRUNES", !searches_inner_lists());
    module_.define("SUPERCLUSTERS", plan.has_superclusters());
    module_.include("molecular/sort.cl");
    if (!plan.is(SchemeKind::cell)) {
        module_.include("molecular/nearby.cl");
        module_.include("molecular/masks.cl");
        module_.include("molecular/entries.cl");
        module_.include(plan.is(SchemeKind::supercluster) ? "molecular/super_search.cl" : "molecular/search.cl");
    }
    module_.compile();
}

void PairLists::define_shape(Module& module) const {
    const bool is_by_atom = plan_.is(SchemeKind::atom) || plan_.is(SchemeKind::cell);
    module.define("OWN_ATOMS", is_by_atom ? 1 : cluster_size);
    module.define("OWN_SLOTS", plan_.is(SchemeKind::supercluster) ? supercluster_size
                               : plan_.is(SchemeKind::cell)       ? team_size
                                                                  : cluster_size);
    // Searching and pruning a cluster's list do not depend on the threads of its loop.
    module.define("LIST_THREADS", is_by_atom || &module != &module_ ? plan_.scheme.threads_per_list : team_size);
    module.define("FULL_LISTS", plan_.has_full_lists());
    module.define("WHOLE_CLUSTERS", plan_.is(SchemeKind::cluster));
    module.define("HAS_INERT_ATOMS", plan_.has_inert_atoms);
    module.define("HAS_INERT_ENTRIES", "(HAS_INERT_ATOMS && !WHOLE_CLUSTERS)");
}

void PairLists::upload_special_pairs(const System& system) {
    const ForceField& force_field = system.force_field;
    const std::array counts{is_special(force_field, 1), is_special(force_field, 2), is_special(force_field, 3)};
    std::vector<unsigned> starts{0};
    std::vector<unsigned> partners;
    starts.reserve(system.atom_count() + 1);
    partners.reserve(system.special_pairs.partners.size());
    for (const std::uint32_t atom : commons_.system_index) {
        for (const SpecialPartner& partner : system.special_pairs.of(atom)) {
            if (counts[partner.bonds_apart - 1]) {
                partners.push_back(commons_.device_index[partner.atom]);
            }
        }
        starts.push_back(partners.size());
    }
    has_exclusions_ = !partners.empty();
    special_starts_.assign(starts);
    special_partners_.assign(partners);
}

bool PairLists::searches_inner_lists() const {
    return (plan_.is(SchemeKind::cluster) || (plan_.is(SchemeKind::tile) && !plan_.has_inert_atoms)) &&
           (plan_.is_exact || plan_.outer_skin == 0);
}

std::size_t PairLists::outer_count() const {
    return plan_.is(SchemeKind::cell) ? 0 : plan_.cluster_room / (plan_.has_superclusters() ? clusters_per_super : 1);
}

/// In the atom and supercluster schemes each team has its own.
std::size_t PairLists::inner_count() const {
    const bool is_by_team = plan_.is(SchemeKind::atom) || plan_.is(SchemeKind::supercluster);
    return is_by_team ? loop_threads() / team_size : outer_count();
}

std::size_t PairLists::loop_threads() const {
    const std::size_t lists = plan_.is(SchemeKind::atom)   ? commons_.slot_count()
                              : plan_.is(SchemeKind::cell) ? commons_.slot_count() / team_size
                                                           : outer_count();
    return lists * plan_.scheme.threads_per_list;
}

double PairLists::bytes_per_entry() const {
    return word_bytes * (plan_.is(SchemeKind::supercluster) ? 2
                         : plan_.is(SchemeKind::cluster)    ? 3.0 / int{cluster_size}
                                                            : 1);
}

void PairLists::reserve_expected() {
    const auto expected = [&](double atoms, double skin) {
        return std::min<double>(expected_spread * plan_.listed_atoms(atoms, skin), commons_.layout.atom_count);
    };
    if (plan_.is(SchemeKind::supercluster)) {
        reserve_lists(expected_slack * expected(supercluster_size, plan_.outer_skin) / int{quad_size}, 0);
    } else if (plan_.is(SchemeKind::atom)) {
        const double each = expected(1, plan_.inner_skin) / plan_.scheme.threads_per_list;
        // A half list may give an atom most of its neighbours.
        reserve_lists(expected(cluster_size, plan_.outer_skin),
                      int{team_size} * (1.3 * each + 3 * std::sqrt(each) + 2));
    } else {
        const double slack = plan_.is(SchemeKind::cluster) ? expected_slack : 1;
        reserve_lists(slack * expected(cluster_size, plan_.outer_skin),
                      slack * expected(cluster_size, plan_.inner_skin));
    }
}

void PairLists::reserve_lists(double outer_entries, double inner_entries) {
    Layout& layout = commons_.layout;
    const auto whole_rows = [](double entries) {
        return static_cast<unsigned>(groups_for(static_cast<std::size_t>(entries), team_size) * team_size);
    };
    const unsigned teams = plan_.is(SchemeKind::atom) ? 1 : plan_.scheme.threads_per_list / team_size;
    layout.outer_room = std::max(layout.outer_room, whole_rows(outer_entries));
    // A loop loads two rows for each team before it knows how many there are.
    layout.inner_room = plan_.is(SchemeKind::supercluster)
                            ? groups_for(layout.outer_room, teams)
                            : std::max({layout.inner_room, whole_rows(inner_entries), 2 * teams * team_size});
    if (!searches_inner_lists()) {
        outer_list_.reserve(static_cast<std::size_t>(bytes_per_entry() * layout.outer_room) * outer_count());
    }
    inner_list_.reserve_zeros(static_cast<std::size_t>(bytes_per_entry() * layout.inner_room) * inner_count());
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
    if (commons_.is_reproducible) {
        launches.push_back(module_.launch("rank_in_bricks", layout.atom_count, brick_group));
        launches.push_back(module_.launch("fill_bricks", layout.atom_count, brick_group));
    }
    launches.push_back(module_.launch("arrange_bricks", commons_.brick_count() * brick_group, brick_group));
    if (!plan_.is(SchemeKind::cell)) {
        launches.push_back(module_.launch("search_clusters", outer_count() * team_size, team_size, 0, pair_branch));
    }
}

void PairLists::append_pruning(Launches& launches) const {
    if (plan_.is(SchemeKind::atom)) {
        launches.push_back(module_.launch("prune_lists", loop_threads(), term_group, 0, pair_branch));
    } else if (!plan_.has_superclusters() && !searches_inner_lists()) {
        launches.push_back(module_.launch("prune_lists", outer_count() * team_size, team_size, 0, pair_branch));
    }
}

void PairLists::share_with(Module& module) const {
    define_shape(module);
    module.bind("const uint", "labels", labels_);
    if (plan_.is(SchemeKind::cell)) {
        module.bind("const Coordinates", "centres", centres_);
        module.bind("const float4", "half_sides", half_sides_);
        module.bind("const Coordinates", "super_centres", super_centres_);
        module.bind("const float4", "super_half_sides", super_half_sides_);
        module.bind("const uint4", "folds", folds_);
        module.bind("const uint", "special_starts", special_starts_);
        module.bind("const uint", "special_partners", special_partners_);
        module.define("HAS_EXCLUSIONS", has_exclusions_);
        module.include("staging.cl");
        module.include("molecular/nearby.cl");
        module.include("molecular/masks.cl");
    } else if (plan_.is(SchemeKind::supercluster)) {
        module.bind("const uint", "outer_list", outer_list_);
        module.bind("const uint2", "outer_lengths", outer_lengths_);
        module.bind("uint", "inner_list", inner_list_);
        module.bind("uint", "inner_lengths", inner_lengths_);
    } else {
        module.bind("const uint2", "cluster_sizes", cluster_sizes_);
        module.bind("const uint", "inner_list", inner_list_);
        module.bind("const uint", "inner_lengths", inner_lengths_);
        module.include("molecular/entries.cl");
    }
}

double PairLists::bytes() const {
    double entries = 0;
    for (const unsigned length : outer_lengths_.read<unsigned>(2 * outer_count())) {
        entries += length;
    }
    const bool is_by_atom = plan_.is(SchemeKind::atom);
    const bool is_in_rows = plan_.is(SchemeKind::tile) || plan_.is(SchemeKind::cluster);
    const auto lengths = inner_lengths_.read<unsigned>(inner_count() * (is_by_atom ? team_size : is_in_rows ? 2 : 1));
    for (std::size_t k = is_in_rows ? 1 : 0; k < lengths.size(); k += is_in_rows ? 2 : 1) {
        entries += lengths[k] * (is_in_rows ? team_size : 1);
    }
    return entries * bytes_per_entry();
}

}  // namespace brisk::gpu::molecular

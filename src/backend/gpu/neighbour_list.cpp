#include "backend/gpu/neighbour_list.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

#include "plan/step_traits.h"

namespace brisk::gpu {
namespace {

/// Room beyond the longest list seen.
constexpr double headroom = 1.06;

/// A grid is made to last while the box changes by this much.
constexpr double strain_between_grids = 0.02;
constexpr unsigned bundle_bytes = 16;
constexpr unsigned smallest_bundle = 4;
constexpr unsigned largest_bundle = 8;
/// Assumed until the first list is built.
constexpr double typical_neighbours = 55;
/// Even a launch that returns at once takes time for each group.
constexpr std::size_t most_search_groups = 16384;

/// The neighbours of an atom if the box is filled evenly. A 2D or open box says nothing about density.
double bulk_neighbours(const State& state, double radius) {
    const bool is_bulk = state.box.periodic == std::array{true, true, true};
    const double density = is_bulk ? static_cast<double>(state.positions.size()) / state.box.volume() : 0;
    return density * 4 * std::numbers::pi / 3 * cube(radius);
}

/// Stands in for the list radius where nothing interacts. It needs no image bits.
double harmless_radius(const Box& box) {
    const Vec3d heights = box.heights();
    double radius = std::max({heights.x, heights.y, heights.z});
    for (int axis = 0; axis < 3; ++axis) {
        radius = box.periodic[axis] ? std::min(radius, heights[axis] / 4) : radius;
    }
    return radius;
}

double threads_per_atom(const System& system, const Device& device) {
    return static_cast<double>(device.resident_threads()) / static_cast<double>(system.atom_count() + 1);
}

ListFormat choose_format(const System& system, const Space& space, unsigned lanes) {
    const Vec3i image_bits = space.image_bits();
    const unsigned entry_bits = std::bit_width(system.atom_count() | 1) + image_bits.x + image_bits.y + image_bits.z +
                                (system.special_pairs.empty() ? 0 : 2);
    // Many short parts of a list would be mostly padding in large bundles.
    return {lanes, lanes > 2 ? smallest_bundle : std::min(8 * bundle_bytes / entry_bits, largest_bundle)};
}

/// What a list entry costs in a step, relative to Lennard-Jones. Gathers decide that, not arithmetic.
double entry_cost(const ForceField& force_field) {
    return 1 + 2.0 * static_cast<double>(force_field.embedding_layers.size()) +
           0.5 * static_cast<double>(force_field.three_body_layers.size());
}

}  // namespace

NeighbourList::NeighbourList(Workspace& workspace, const System& system, const State& state, const StepPlan& plan,
                             unsigned builds)
    : workspace_(workspace),
      cutoff_(system.force_field.cutoff()),
      threads_per_atom_(threads_per_atom(system, workspace.device())),
      entry_cost_(entry_cost(system.force_field)),
      radius_without_pairs_(harmless_radius(state.box)),
      space_(state, cutoff_ > 0 ? (1 + SkinTuner::thickest_skin) * cutoff_ : radius_without_pairs_,
             changes_box(plan) ? strain_between_grids : 0),
      format_(choose_format(system, space_,
                            plan.scheme.threads_per_list > 0 ? plan.scheme.threads_per_list
                                                             : usual_lanes(workspace.device(), system, state))),
      tuner_(cutoff_, costs(typical_neighbours), state, plan),
      builds_seen_(builds) {
    Settings& settings = workspace_.settings;
    settings.atom_count = system.atom_count();
    settings.stride = (settings.atom_count / search_group + 1) * search_group;
    settings.cutoff = cutoff_;
    settings.most_strain = strain_between_grids;
    settings.geometry = space_.geometry();
    if (cutoff_ == 0) {
        std::ranges::fill(settings.geometry.farthest_fraction, std::numeric_limits<double>::infinity());
    }
    for (const auto& [buffer, words] : {std::pair{Buffer::binned, 4U},
                                        {Buffer::anchors, 4U},
                                        {Buffer::order, 1U},
                                        {Buffer::neighbour_counts, format_.lanes}}) {
        workspace_.reserve(buffer, sizeof(unsigned) * words * settings.stride);
    }
    lay_out_cells();
    make_room(1.1 * bulk_neighbours(state, cutoff_ + skin()) / format_.bundle_size);
}

/// Small systems fill the device only if threads share an atom. That pays sooner where lists are long.
unsigned NeighbourList::usual_lanes(const Device& device, const System& system, const State& state) {
    const double threads = threads_per_atom(system, device);
    const double useful = std::clamp(bulk_neighbours(state, system.force_field.cutoff()) / 48, threads / 4, threads);
    return std::bit_floor(static_cast<unsigned>(std::clamp<double>(useful, 1, ListFormat::most_lanes)));
}

/// Fitted on an H100. Much of a build is work for each atom, and in small systems waiting for each kernel.
ListCosts NeighbourList::costs(double neighbours) const {
    return {.build_over_step = (1 + (140 + 7 * threads_per_atom_) / (neighbours + 1)) / entry_cost_};
}

double NeighbourList::expected_life() const {
    return cutoff_ > 0 ? tuner_.expected_life() : std::numeric_limits<double>::infinity();
}

PairWork NeighbourList::work() const {
    const auto counts = workspace_.read<unsigned>(Buffer::neighbour_counts,
                                                  std::size_t{workspace_.settings.atom_count} * format_.lanes);
    const double bundles = std::accumulate(counts.begin(), counts.end(), 0.0);
    return {bundles * format_.bundle_size, bundles * bundle_bytes};
}

std::vector<Launch> NeighbourList::rebuild_launches(Program& program) const {
    const Settings& settings = workspace_.settings;
    const std::size_t chunks = (settings.grid.stored_count - 1) / settings.grid.cells_per_chunk + 1;
    std::vector<Launch> launches;
    const auto add = [&](const char* name, std::size_t threads, std::size_t group_size) {
        launches.push_back(workspace_.prepare(program.kernel(name), threads, group_size));
    };
    add("bin_atoms", settings.atom_count, sort_group);
    if (chunks > 1) {
        add("total_chunks", chunks * sort_group, sort_group);
    }
    add("find_cell_starts", chunks * sort_group, sort_group);
    add("fill_cells", settings.atom_count, sort_group);
    add("move_into_order", settings.atom_count, sort_group);
    add("find_neighbours", std::min(std::size_t{settings.stride} * format_.lanes, most_search_groups * search_group),
        search_group);
    return launches;
}

bool NeighbourList::adapt(const Control& control, std::int64_t steps) {
    if (cutoff_ == 0) {
        return false;
    }
    const double old_skin = skin();
    const unsigned longest = control.longest_list * format_.bundle_size;
    const double usual_share_of_longest = 0.85 - 0.04 * format_.lanes;
    tuner_.set_costs(costs(usual_share_of_longest * longest * cube(cutoff_ / (cutoff_ + old_skin))));
    tuner_.observe(steps, steps > 0 ? control.builds - builds_seen_ : 0);
    builds_seen_ = control.builds;

    const bool density_changed = !crowding_ || longest > 2 * *crowding_ + 4 || *crowding_ > 2 * longest + 4;
    if (skin() == old_skin && !density_changed) {
        return false;
    }
    crowding_ = longest;
    lay_out_cells();
    return true;
}

void NeighbourList::lay_out_cells() {
    Grid& grid = workspace_.settings.grid;
    if (cutoff_ > 0) {
        grid = space_.grid(cutoff_ + skin(), crowding_);
        // Two atoms may approach each other. The last factor covers rounding in the kernel's test.
        grid.allowed_move_squared = static_cast<float>(square(skin() / 2) * (1 - 1e-4));
    } else {
        grid = space_.grid(radius_without_pairs_ / std::cbrt(workspace_.settings.stride), 0);
        grid.radius_squared = -std::numeric_limits<float>::infinity();
        grid.allowed_move_squared = std::numeric_limits<float>::infinity();
    }
    workspace_.assign(Buffer::cell_counts, std::vector<unsigned>(grid.stored_count));
    workspace_.reserve(Buffer::cell_starts, sizeof(unsigned) * (grid.stored_count + 1));
    workspace_.reserve(Buffer::chunk_totals, sizeof(unsigned) * (grid.stored_count / grid.cells_per_chunk + 1));
}

void NeighbourList::make_room(double bundles) {
    Settings& settings = workspace_.settings;
    // A lane reads its first bundle before it knows whether there is one.
    settings.list_capacity = static_cast<unsigned>(std::min(headroom * bundles, 1e8)) + format_.lanes + 1;
    workspace_.reserve(Buffer::neighbours, std::size_t{settings.list_capacity} * settings.stride * bundle_bytes);
}

}  // namespace brisk::gpu

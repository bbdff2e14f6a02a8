#include "plan/long_range/error_probe.h"

#include <algorithm>
#include <numbers>

#include "model/tables.h"
#include "physics/mesh/excluded_pairs.h"
#include "plan/long_range/mesh_sum.h"
#include "plan/pair_search.h"

namespace brisk::long_range {
namespace {

// The sum that counts as converged.
constexpr int converged_support = 8;
constexpr double converged_points_per_cutoff = 6;

// Lengths are in cut-offs.
constexpr std::size_t most_atoms_of_whole = 6000;
constexpr double most_volume_of_whole = 1000;
constexpr std::size_t block_count = 3;
constexpr std::size_t atoms_of_block = 2000;
constexpr double narrowest_block = 2, widest_block = 7;
constexpr double seam_depth = 0.5;

/// The size whose spacings come closest to those given.
Vec3i size_for(const Box& box, const Vec3d& spacings) {
    const Vec3d edges = mesh_spacings(box, {1, 1, 1});
    const auto along = [&](int axis) {
        return std::max(1, static_cast<int>(std::lround(edges[axis] / spacings[axis])));
    };
    return {along(0), along(1), along(2)};
}

}  // namespace

ErrorProbe::ErrorProbe(const System& system, const State& state, std::span<const double> strengths, double cutoff,
                       ErrorModel& model)
    : model_(model), box_(state.box), cutoff_(cutoff) {
    const Vec3d spacings = cutoff / converged_points_per_cutoff * Vec3d{1, 1, 1};
    converged_ = model.best_scheme(cutoff, ErrorModel::highest_degree, converged_support, spacings);
    resolution_ = model.error(converged_, spacings);

    std::vector<std::int32_t> charged;
    for (std::int32_t atom = 0; atom < std::ssize(strengths); ++atom) {
        if (strengths[atom] != 0) {
            charged.push_back(atom);
        }
    }
    if (charged.size() <= most_atoms_of_whole && box_.volume() <= most_volume_of_whole * cube(cutoff)) {
        add_block(state.positions, strengths, {box_, {}, charged, charged.size()});
    } else {
        // Atoms of one kind come together, so centres that are evenly spaced among them weigh each kind by its share.
        for (std::size_t block = 0; block < block_count; ++block) {
            const Vec3d& centre = state.positions[charged[(2 * block + 1) * charged.size() / (2 * block_count)]];
            add_block(state.positions, strengths, cut_out(system, state, charged, centre, cutoff));
        }
    }
}

/// The atoms around `centre`, in a box with the tilts of the whole. Small molecules are taken or left in one piece,
/// since loose ends would be charged.
ErrorProbe::Part ErrorProbe::cut_out(const System& system, const State& state, std::span<const std::int32_t> charged,
                                     const Vec3d& centre, double cutoff) {
    const Box& box = state.box;
    const Vec3d heights = box.heights();
    std::vector<std::pair<double, std::int32_t>> near;  // The width of the least block that holds an atom.
    for (const std::int32_t atom : charged) {
        const auto partners = system.special_pairs.of(atom);
        const std::int32_t leader = partners.empty() ? atom : std::min(atom, partners.front().atom);
        const Vec3d offset = box.edge_multiples(state.positions[leader] - centre);
        double width = 0;
        for (int axis = 0; axis < 3; ++axis) {
            width = max(width, 2 * std::abs(offset[axis] - std::rint(offset[axis])) * heights[axis]);
        }
        if (width < widest_block * cutoff) {
            near.emplace_back(width, atom);
        }
    }
    double width = widest_block * cutoff;
    if (near.size() > atoms_of_block) {
        std::ranges::nth_element(near, near.begin() + atoms_of_block);
        width = std::max(near[atoms_of_block].first, narrowest_block * cutoff);
    }
    const auto share = [&](int axis) { return std::min(1.0, width / heights[axis]); };
    Part part{{.origin = box.origin,
               .lengths = {share(0) * box.lengths.x, share(1) * box.lengths.y, share(2) * box.lengths.z},
               .xy = share(1) * box.xy,
               .xz = share(2) * box.xz,
               .yz = share(2) * box.yz}};
    part.centre = centre;
    std::ranges::sort(near);
    for (const auto& [least_width, atom] : near) {
        if (least_width < width) {
            part.atoms.push_back(atom);
            part.inner_count += least_width < width - 2 * seam_depth * cutoff;
        }
    }
    return part;
}

void ErrorProbe::add_block(std::span<const Vec3d> positions, std::span<const double> strengths, const Part& part) {
    const Box& box = part.box;
    Block& block = blocks_.emplace_back(Block{.box = box, .inner_count = part.inner_count});
    for (const std::int32_t atom : part.atoms) {
        block.positions.push_back(part.centre + box_.nearest_image(positions[atom] - part.centre));
        block.strengths.push_back(strengths[atom]);
    }
    block.later_neighbours.resize(part.atoms.size());
    for_each_pair(box, block.positions, cutoff_, [&](std::size_t i, std::size_t j, const Vec3d& separation) {
        if (j >= i) {
            block.later_neighbours[i].push_back({static_cast<std::int32_t>(j), vec3_cast<float>(separation)});
            ++pair_count_;
        }
    });
    atom_count_ += static_cast<double>(part.atoms.size());
    inner_count_ += static_cast<double>(part.inner_count);

    const Vec3i size = size_for(box, cutoff_ / converged_points_per_cutoff * Vec3d{1, 1, 1});
    block.converged = remainder(block, converged_, {smooth_size(size.x), smooth_size(size.y), smooth_size(size.z)});
}

ErrorProbe::Remainder ErrorProbe::remainder(const Block& block, const Scheme& scheme, const Vec3i& size) {
    const Splitting splitting = scheme.splitting(block.box, size);
    const Mesh mesh = make_mesh(splitting, *scheme.window, size, block.strengths);
    Remainder result{std::vector<Vec3d>(block.positions.size())};
    const MeshSum sum = sum_mesh(mesh, block.box, block.positions, result.forces);
    const double background = mesh.net_energy_times_volume / block.box.volume();
    result.energy = sum.energy + background + mesh.self_energy * inner_product(block.strengths, block.strengths);
    result.virial = sum.virial.trace() / 3 + background;

    SmoothTerm<double> smooth{0, 0, static_cast<double>(splitting.smooth_term.size()), splitting.inverse_spacing};
    for (std::size_t i = 0; i < block.positions.size(); ++i) {
        Vec3d force;
        for (const Neighbour& neighbour : block.later_neighbours[i]) {
            const std::size_t j = neighbour.atom;
            // An atom meets its own images in both directions.
            smooth.strength = (i == j ? 0.5 : 1) * block.strengths[i] * block.strengths[j];
            const Vec3d arm = vec3_cast<double>(neighbour.separation);
            const ListedTerm<double, 2> term =
                ExcludedCoulomb::evaluate<double>({arm}, smooth, SplineTable{splitting.smooth_term});
            force += term.pulls[0];
            result.forces[j] -= term.pulls[0];
            result.energy += term.coulomb;
            result.virial += dot(arm, term.pulls[0]) * (1.0 / 3);
        }
        result.forces[i] += force;
    }
    return result;
}

SumErrors ErrorProbe::measure(const Scheme& scheme, const Vec3i& size) const {
    const Vec3d spacings = mesh_spacings(box_, size);
    SumErrors errors;
    for (const Block& block : blocks_) {
        // A block's mesh cannot have quite the same spacings, and the model knows what difference that makes.
        const Vec3i block_size = size_for(block.box, spacings);
        const double scale =
            model_.error(scheme, spacings) / model_.error(scheme, mesh_spacings(block.box, block_size));
        const Remainder found = remainder(block, scheme, block_size);
        for (std::size_t atom = 0; atom < block.inner_count; ++atom) {
            errors.force += square(scale) * squared_length(found.forces[atom] - block.converged.forces[atom]);
        }
        errors.energy += scale * (found.energy - block.converged.energy);
        errors.virial += scale * (found.virial - block.converged.virial);
    }
    return {std::sqrt(errors.force / inner_count_), errors.energy / atom_count_, errors.virial / atom_count_};
}

double ErrorProbe::density() const {
    return (2 * pair_count_ / atom_count_ + 1) / (4 * std::numbers::pi / 3 * cube(cutoff_));
}

}  // namespace brisk::long_range

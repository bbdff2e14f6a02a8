#include "backend/cpu/halo.h"

#include <bit>
#include <cmath>
#include <numeric>
#include <tuple>

namespace brisk::cpu {
namespace {

/// Calls `visit(image, shift)` for each lattice vector that takes a part of `bounds` into `region`.
template <class Visit>
void for_each_image(const Box& box, const Bounds& bounds, const Bounds& region, const Visit& visit) {
    const Vec3d least = region.lower - bounds.upper;
    const Vec3d most = region.upper - bounds.lower;
    const auto along = [&](int axis, double shift_so_far, const auto& next) {
        if (!box.periodic[axis]) {
            next(0);
            return;
        }
        const auto last = static_cast<int>(std::floor((most[axis] - shift_so_far) / box.lengths[axis]));
        for (auto k = static_cast<int>(std::ceil((least[axis] - shift_so_far) / box.lengths[axis])); k <= last; ++k) {
            next(k);
        }
    };
    along(2, 0, [&](int c) {
        along(1, c * box.yz, [&](int b) {
            along(0, c * box.xz + b * box.xy, [&](int a) {
                const Vec3i image{a, b, c};
                visit(image, box.span(vec3_cast<double>(image)));
            });
        });
    });
}

/// The clusters of a segment that reach into an interval of the sweep, which is measured from the segment's origin.
Span clusters_between(const Grid& grid, const Segment& segment, double from, double to) {
    const float* lower = grid.lower_edges(Grid::sweep);
    const float* upper = grid.upper_edges(Grid::sweep);
    Span found = segment.clusters;
    if (upper[found.begin] < from) {
        found.begin = std::lower_bound(upper + found.begin, upper + found.end, from) - upper;
    }
    if (lower[found.end - 1] > to) {
        found.end = std::upper_bound(lower + found.begin, lower + found.end, to) - lower;
    }
    return found;
}

}  // namespace

void Halo::isolate(const Atoms& atoms, int domain) {
    owned_ = atoms.owned_by(domain);
    local_count_ = owned_.size();
    runs_.clear();
    owner_starts_.assign(atoms.domain_starts.size(), 0);
}

void Halo::survey(const Grid& grid, const Atoms& atoms, int domain, double radius, bool both_sides) {
    isolate(atoms, domain);
    radius_ = radius;
    both_sides_ = both_sides;
    neighbours_.clear();
    neighbour_starts_.assign(1, 0);
    const Span segments = grid.segments_of(domain);
    for (std::size_t index = segments.begin; index < segments.end; ++index) {
        for_each_image(atoms.box, grid.bounds(), grid.segment(index).bounds.widened(radius),
                       [&](const Vec3i& image, const Vec3d& shift) { add_neighbours(grid, index, image, shift); });
        neighbour_starts_.push_back(neighbours_.size());
    }
    number_ghosts(grid, atoms, domain);
}

void Halo::list_links(std::size_t index, Side side, std::vector<Link>& links) const {
    links.clear();
    for (std::size_t at = neighbour_starts_[index]; at < neighbour_starts_[index + 1]; ++at) {
        if (neighbours_[at].side == side) {
            links.push_back(neighbours_[at].link);
        }
    }
}

void Halo::add_neighbours(const Grid& grid, std::size_t index, const Vec3i& image, const Vec3d& shift) {
    if (!both_sides_ && image[grid.axis(Grid::layer)] < 0) {
        return;
    }
    // Ordered like positions, so that every domain gets its share of the pairs.
    const auto rank = [&](std::size_t at, const Vec3i& k) {
        const Segment& s = grid.segment(at);
        return std::tuple(k[grid.axis(Grid::layer)], s.layer, k[grid.axis(Grid::column)], s.column,
                          k[grid.axis(Grid::sweep)], at);
    };
    const Segment& home = grid.segment(index);
    const auto home_rank = rank(index, {});
    const Bounds seen_from_image = home.bounds.shifted(-shift);
    grid.for_each_segment_in(seen_from_image.widened(radius_), [&](std::size_t other) {
        const bool is_home = other == index && image == Vec3i{};
        const bool is_ahead = rank(other, image) >= home_rank;
        const bool is_behind = both_sides_ && (is_home || !is_ahead);
        if (!(is_ahead || is_behind) || squared_gap(seen_from_image, grid.segment(other).bounds) > square(radius_)) {
            return;
        }
        if (is_ahead) {
            add_link(grid, home, {{.starts_at_row = is_home}, other, image, Side::ahead}, shift);
        }
        if (is_behind) {
            add_link(grid, home, {{.ends_at_row = is_home}, other, image, Side::behind}, shift);
        }
    });
}

void Halo::add_link(const Grid& grid, const Segment& home, Neighbour neighbour, const Vec3d& shift) {
    const Segment& other = grid.segment(neighbour.segment);
    const int axis = grid.axis(Grid::sweep);
    const auto near = [&](const Segment& segment, const Bounds& target, double target_shift) {
        const double start = target_shift - segment.origin[axis];
        return clusters_between(grid, segment, target.lower[axis] + start - radius_,
                                target.upper[axis] + start + radius_);
    };
    Link& link = neighbour.link;
    link.rows = near(home, other.bounds, shift[axis]);
    link.clusters = near(other, home.bounds, -shift[axis]);
    const Vec3d offset = other.origin - home.origin + shift;
    for (const Grid::Direction direction : {Grid::layer, Grid::column, Grid::sweep}) {
        link.offset[direction] = static_cast<float>(offset[grid.axis(direction)]);
    }
    link.to_local = -owned_.begin;
    if (link.rows.size() > 0 && link.clusters.size() > 0) {
        neighbours_.push_back(neighbour);
    }
}

std::uint32_t Halo::request(const Neighbour& neighbour) {
    const auto [a, b, c] = vec3_cast<std::size_t>(neighbour.image);
    constexpr std::size_t odd = 0x9e3779b97f4a7c15;
    const std::size_t hash = (((neighbour.segment * odd + a) * odd + b) * odd + c) * odd >> 32;
    const Span& more = neighbour.link.clusters;
    for (std::size_t probe = hash;; ++probe) {
        std::uint32_t& entry = request_table_[probe & (request_table_.size() - 1)];
        if (entry == 0) {
            requests_.push_back({neighbour.segment, neighbour.image, more});
            return entry = requests_.size();
        }
        if (Request& known = requests_[entry - 1];
            known.segment == neighbour.segment && known.image == neighbour.image) {
            known.clusters = {std::min(known.clusters.begin, more.begin), std::max(known.clusters.end, more.end)};
            return entry;
        }
    }
}

void Halo::number_ghosts(const Grid& grid, const Atoms& atoms, int domain) {
    requests_.clear();
    request_table_.assign(std::bit_ceil(neighbours_.size() + 1), 0);
    for (Neighbour& neighbour : neighbours_) {
        if (neighbour.image != Vec3i{} || grid.segment(neighbour.segment).domain != domain) {
            neighbour.request = request(neighbour);
        }
    }
    for (const Request& wanted : requests_) {
        ++owner_starts_[grid.segment(wanted.segment).domain + 1];
    }
    std::inclusive_scan(owner_starts_.begin(), owner_starts_.end(), owner_starts_.begin());

    // Ghosts are numbered in the order in which rows will need them, and their runs are stored by owner.
    runs_.resize(requests_.size());
    std::vector<std::size_t> next_run = owner_starts_;
    for (Request& wanted : requests_) {
        const int owner = grid.segment(wanted.segment).domain;
        wanted.first_local = local_count_;
        local_count_ += wanted.clusters.size();
        runs_[next_run[owner]++] = {.owner = owner,
                                    .source = wanted.clusters.begin - atoms.domain_starts[owner],
                                    .local = {wanted.first_local, local_count_},
                                    .image = wanted.image};
    }
    for (Neighbour& neighbour : neighbours_) {
        if (neighbour.request != 0) {
            const Request& wanted = requests_[neighbour.request - 1];
            neighbour.link.to_local = wanted.first_local - wanted.clusters.begin;
        }
    }
}

}  // namespace brisk::cpu

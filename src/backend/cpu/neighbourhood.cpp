#include "backend/cpu/neighbourhood.h"

#include <bit>
#include <cmath>
#include <utility>

#include "backend/cpu/rank.h"

namespace brisk::cpu {
namespace {

template <class T>
Quad<T> shifted(const Quad<T>& values, T shift) {
    return {{values[0] + shift, values[1] + shift, values[2] + shift, values[3] + shift}};
}

double approach(const LongestMoves& moves) { return std::sqrt(moves.first) + std::sqrt(moves.second); }

}  // namespace

template <class Real>
Neighbourhood<Real>::Neighbourhood(const Kernels<Real>& kernels, Team& team, const System& system, const State& state,
                                   const StepPlan& plan, const std::optional<FixedLives>& lives,
                                   std::span<const domain::Duty> duties)
    : kernels_(kernels),
      team_(team),
      system_(system),
      duties_(duties),
      scheme_(system.force_field.cutoff() > 0 ? plan.scheme : PairScheme{}),
      cutoff_(system.force_field.cutoff()),
      encoding_(cutoff_),
      atoms_(team, system, state),
      halos_(team.size()),
      domains_(team.size()) {
    slots_.reset(system.special_pairs.empty() ? 0 : atoms_.count);
    if (cutoff_ > 0 && atoms_.count > 0) {
        grid_.emplace(team, atoms_, cutoff_);
        schedule_ = lives ? ListSchedule(cutoff_, *lives) : ListSchedule(cutoff_, grid_->column_width(), state, plan);
        search();
        return;
    }
    team_.for_each_domain([&](int domain) {
        halos_[domain].isolate(atoms_, domain);
        place(domain);
        domains_[domain].lists.clear(halos_[domain].owned_count());
    });
}

template <class Real>
MotionResult Neighbourhood<Real>::move(int domain, std::span<const Stage> stages, double longest_move,
                                       const Quad<Real>* forces) {
    return kernels_.motion.move({placement(domain), forces, stages.data(), stages.size(), longest_move});
}

template <class Real>
MotionResult Neighbourhood<Real>::track(int domain) {
    return kernels_.motion.track(placement(domain));
}

template <class Real>
bool Neighbourhood<Real>::jump_to(const State& state) {
    set_box(state.box);
    std::vector<MotionResult> moves(team_.size());
    team_.for_each_domain([&](int domain) {
        Cluster* clusters = atoms_.clusters.data() + atoms_.owned_by(domain).begin;
        double squared_jump = 0;
        atoms_.for_each_atom(domain, [&](std::size_t local, const Cluster& cluster, int slot) {
            const std::int32_t atom = cluster.atom[slot];
            // An atom that has only been wrapped has not moved.
            const Vec3d position = state.box.unwrapped(state.positions[atom], state.images[atom] - atoms_.images[atom]);
            if (!std::isfinite(squared_length(position))) {
                throw AtomFault(AtomFault::Kind::non_finite_force, atom, state.step);
            }
            squared_jump = std::max(squared_jump, squared_length(position - at_slot(cluster.position, slot)));
            set_slot(clusters[local].position, slot, position);
            set_slot(clusters[local].velocity, slot, state.velocities[atom]);
        });
        moves[domain] = track(domain);
        moves[domain].squared_step = squared_jump;
    });
    const bool searches = note_step(moves, true);
    if (searches) {
        search();
    }
    return searches;
}

template <class Real>
MotionResult Neighbourhood<Real>::follow(int domain, const Vec3d* positions, const Quad<std::int32_t>* sources,
                                         const Coordinates<Real>* offsets) {
    TrackedPlacement<Real> with_offsets = placement(domain);
    with_offsets.offsets = offsets;
    return kernels_.motion.follow(with_offsets, positions, sources);
}

template <class Real>
void Neighbourhood<Real>::set_box(const Box& box) {
    atoms_.box = box;
    team_.for_each_domain([&](int domain) {
        aim_ghosts(domain);
        aim_offsets(domain);
    });
}

/// How much closer the change of the box may have brought an atom and an image that was out of the lists' reach, on
/// top of their own moves.
template <class Real>
double Neighbourhood<Real>::box_drift(const Box& earlier) const {
    if (atoms_.box == earlier) {
        return 0;
    }
    // Two atoms of the brick that are in range are at most this far apart along each axis, images aside.
    const Vec3d reach = grid_->bounds().widened(cutoff_).extent();
    double drift = 0;
    for (int axis = 0; axis < 3; ++axis) {
        double most_images = 0;
        for (int k = 0; k < 3; ++k) {
            Vec3d corner;
            corner[k] = reach[k];
            most_images += std::abs(atoms_.box.edge_multiples(corner)[axis]);
        }
        Vec3d edge;
        edge[axis] = earlier.periodic[axis] ? std::floor(most_images) : 0;
        drift += std::sqrt(squared_length(atoms_.box.span(edge) - earlier.span(edge)));
    }
    return drift;
}

template <class Real>
bool Neighbourhood<Real>::note_step(std::span<const MotionResult> moves, bool is_jump) {
    if (!grid_) {
        has_any_rank(false);
        return false;
    }
    LongestMoves since_search, since_pruning;
    double squared_step = 0;
    for (const MotionResult& part : moves) {
        since_search.add(part.since_search.first);
        since_search.add(part.since_search.second);
        since_pruning.add(part.since_pruning.first);
        since_pruning.add(part.since_pruning.second);
        squared_step = std::max(squared_step, part.squared_step);
    }
    // After such a leap, coordinates may have come round to near where they were.
    const double leap = squared_step > square(cutoff_) ? Bounds::infinity : 0;
    const double searched_approach = unit() * approach(since_search) + box_drift(box_at_search_) + leap;
    // Ranks search at the same steps, or each would wait for all the others' searches.
    if (has_any_rank(schedule_.will_search(searched_approach, is_jump))) {
        schedule_.limit_search(0);
    }
    const auto due =
        schedule_.after_step(searched_approach, unit() * approach(since_pruning) + box_drift(box_at_pruning_), is_jump);
    // A pruning that is still to come will be of this box.
    if (due != ListSchedule::Due::nothing || domains_[0].must_prune) {
        order_pruning();
    }
    return due == ListSchedule::Due::search;
}

template <class Real>
bool Neighbourhood<Real>::has_any_rank(bool holds) const {
    return team_.rank() != nullptr ? team_.rank()->ranks.roll_call(holds ? 1 : 0) > 0 : holds;
}

template <class Real>
void Neighbourhood<Real>::search() {
    const bool needs_full_lists = scheme_.is_full || !system_.force_field.three_body_layers.empty();
    grid_->sort(team_, atoms_);
    team_.for_each_domain([&](int domain) {
        halos_[domain].survey(*grid_, atoms_, domain, cutoff_ + schedule_.search_skin(), needs_full_lists);
        place(domain);
    });
    team_.for_each_domain([&](int domain) { make_lists(domain); });
    for (const Domain& domain : domains_) {
        schedule_.limit_search(domain.special_slack);
    }
    box_at_search_ = atoms_.box;
    order_pruning();
}

template <class Real>
void Neighbourhood<Real>::order_pruning() {
    box_at_pruning_ = atoms_.box;
    for (Domain& domain : domains_) {
        domain.must_prune = true;
    }
}

template <class Real>
void Neighbourhood<Real>::refresh(int domain) {
    fetch_ghosts(domain);
    if (std::exchange(domains_[domain].must_prune, false)) {
        domains_[domain].lists.prune(kernels_.list, geometry(domain), cutoff_ + schedule_.pruning_skin(), scheme_);
        remember_coordinates(domain, domains_[domain].at_pruning);
    }
    if (scheme_.has_atom_lists) {
        domains_[domain].lists.by_atom().take_coordinates(domains_[domain].coordinates);
    }
}

template <class Real>
TrackedPlacement<Real> Neighbourhood<Real>::placement(int domain) {
    const Span owned = atoms_.owned_by(domain);
    Domain& own = domains_[domain];
    return {{atoms_.clusters.data() + owned.begin, owned.size(), unit(),
             own.shifted.empty() ? nullptr : own.offsets.data(), own.coordinates.data()},
            own.at_search.data(),
            own.at_pruning.data()};
}

template <class Real>
void Neighbourhood<Real>::aim_ghosts(int domain) {
    std::vector<Vec3<Coordinate<Real>>>& shifts = domains_[domain].ghost_shifts;
    shifts.clear();
    for (const GhostRun& run : halos_[domain].runs()) {
        shifts.push_back(encoding_.encode(atoms_.box.span(vec3_cast<double>(run.image))));
    }
}

template <class Real>
void Neighbourhood<Real>::aim_offsets(int domain) {
    Domain& own = domains_[domain];
    Vec3i last_image;
    Vec3<Coordinate<Real>> offset;
    for (const auto& [slot, image] : own.shifted) {
        if (std::exchange(last_image, image) != image) {
            offset = encoding_.encode(atoms_.box.span(vec3_cast<double>(image)));
        }
        set_slot(own.offsets[slot / cluster_size], slot % cluster_size, offset);
    }
}

template <class Real>
void Neighbourhood<Real>::place(int domain) {
    Domain& own = domains_[domain];
    const Span owned = atoms_.owned_by(domain);
    own.shifted.clear();
    if (atoms_.box.is_tilted()) {
        own.offsets.assign_zeros(owned.size());
        for (std::size_t slot = 0; slot < owned.size() * cluster_size; ++slot) {
            const Cluster& cluster = atoms_.clusters[owned.begin + slot / cluster_size];
            if (const Vec3i image = image_in_brick(atoms_.box, at_slot(cluster.position, slot % cluster_size));
                image != Vec3i{}) {
                own.shifted.push_back({slot, image});
            }
        }
        aim_offsets(domain);
    }
    own.coordinates.reset(halos_[domain].local_count());
    kernels_.motion.place(placement(domain));
    remember_coordinates(domain, own.at_search);
    remember_coordinates(domain, own.at_pruning);

    aim_ghosts(domain);
    if (slots_.size() > 0) {
        atoms_.for_each_atom(domain, [&](std::size_t local, const Cluster& cluster, int slot) {
            slots_[cluster.atom[slot]] = (owned.begin + local) * cluster_size + slot;
        });
    }
}

template <class Real>
void Neighbourhood<Real>::make_lists(int domain) {
    Domain& own = domains_[domain];
    fetch_ghosts(domain);
    const SearchSite<Real> site{kernels_.list,          *grid_, atoms_,  halos_[domain], encoding_,
                                own.coordinates.data(), domain, scheme_, duties_};
    own.lists.search(site, cutoff_ + schedule_.search_skin());
    if (slots_.size() > 0) {
        own.special_slack = own.lists.separate_special_pairs(site, system_.special_pairs, slots_.data(), cutoff_);
    }
}

template <class Real>
void Neighbourhood<Real>::fetch_ghosts(int domain) {
    Domain& own = domains_[domain];
    const Vec3<Coordinate<Real>>* next_shift = own.ghost_shifts.data();
    for (const GhostRun& run : halos_[domain].runs()) {
        const Coordinates<Real>* source = domains_[run.owner].coordinates.data() + run.source;
        std::transform(
            source, source + run.local.size(), own.coordinates.data() + run.local.begin,
            [shift = *next_shift++](const Coordinates<Real>& c) {
                return Coordinates<Real>{shifted(c.x, shift.x), shifted(c.y, shift.y), shifted(c.z, shift.z)};
            });
    }
}

template <class Real>
void Neighbourhood<Real>::remember_coordinates(int domain, Buffer<Coordinates<Real>>& copy) {
    copy.reset(halos_[domain].owned_count());
    std::copy_n(domains_[domain].coordinates.data(), copy.size(), copy.data());
}

template <class Real>
std::vector<ListedPair> Neighbourhood<Real>::listed_pairs() const {
    std::vector<ListedPair> pairs;
    std::vector<Quad<std::int32_t>> names;
    for (int domain = 0; domain < team_.size(); ++domain) {
        names.resize(halos_[domain].local_count());
        halos_[domain].for_each_cluster(
            atoms_, [&](std::size_t local, std::size_t source) { names[local] = atoms_.clusters[source].atom; });
        const Buffer<Coordinates<Real>>& coordinates = domains_[domain].coordinates;
        const TileList& list = lists(domain).half();
        for (std::size_t row = 0; row < list.row_count(); ++row) {
            for (const Tile& tile : list.row(row)) {
                for (std::uint32_t bits = tile.pairs; bits != 0; bits &= bits - 1) {
                    const int i = std::countr_zero(bits) / cluster_size, j = std::countr_zero(bits) % cluster_size;
                    const Vec3d separation =
                        vec3_cast<double>(encoding_.separation(coordinates[row], i, coordinates[tile.cluster], j));
                    pairs.push_back({names[row][i], names[tile.cluster][j], separation});
                    pairs.push_back({names[tile.cluster][j], names[row][i], -separation});
                }
            }
        }
    }
    return pairs;
}

template <class Real>
PairWork Neighbourhood<Real>::pair_work() const {
    std::size_t pairs = 0, bytes = 0;
    for (const Domain& domain : domains_) {
        const DomainLists<Real>& own = domain.lists;
        std::size_t tiles = scheme_.has_atom_lists ? 0 : own.half().tiles.size() + own.behind().tiles.size();
        for (const TileList& list : own.special()) {
            tiles += list.tiles.size();
        }
        pairs += tiles * tile_size + own.by_atom().padded_pair_count(kernels_.atom.lanes);
        bytes += own.bytes();
    }
    return {static_cast<double>(pairs), static_cast<double>(bytes)};
}

template class Neighbourhood<float>;
template class Neighbourhood<double>;

}  // namespace brisk::cpu

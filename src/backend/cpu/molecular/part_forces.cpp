#include "backend/cpu/molecular/part_forces.h"

#include <algorithm>

#include "backend/cpu/rank.h"
#include "backend/cpu/snapshot.h"
#include "plan/long_range/mesh_growth.h"

namespace brisk::cpu {
namespace {

/// How early atoms are fetched that lie scattered in the System's order.
constexpr std::size_t clusters_ahead = 8;

/// Its images are zero, so that they come to count what a search wraps.
State state_of(const PairPart& part, const State& whole) {
    return {.step = whole.step,
            .box = whole.box,
            .positions = pick(whole.positions, part.atoms),
            .images = std::vector<Vec3i>(part.atoms.size()),
            .velocities = pick(whole.velocities, part.atoms)};
}

/// Of a slot's force, within the forces of its domain.
constexpr std::size_t first_component(std::size_t slot) {
    return slot / cluster_size * 3 * cluster_size + slot % cluster_size;
}

}  // namespace

template <class Real>
PartForces<Real>::PartForces(const Kernels<Real>& kernels, Team& team, const System& whole, PairPart part,
                             const State& state, const StepPlan& plan, const std::optional<FixedLives>& lives)
    : mesh_kernels_(kernels.mesh),
      team_(team),
      part_(std::move(part)),
      neighbourhood_(kernels, team, part_.system, state_of(part_, state), plan, lives, part_.duties),
      forces_(kernels, team, part_.system, neighbourhood_, plan, part_.atoms),
      domains_(team.size()),
      moves_(team.size()),
      places_(part_.atoms.size()) {
    for (const std::size_t mesh : part_.meshes) {
        grown_meshes_.push_back(whole.meshes[mesh]);
    }
    make_mesh_solvers(state.box);
    team.for_each_domain([&](int domain) { note_new_clusters(domain); });
}

template <class Real>
void PartForces<Real>::make_mesh_solvers(const Box& box) {
    meshes_.clear();
    std::array<int, 3> axes = neighbourhood_.sorted_axes();
    if (const Rank* rank = team_.rank()) {
        for (int& axis : axes) {
            axis = static_cast<int>(rank->ranks.roll_call(rank->ranks.rank() == 0 ? axis : 0));
        }
    }
    for (Mesh& mesh : grown_meshes_) {
        mesh = grown_to(box, std::move(mesh));
        meshes_.emplace_back(mesh_kernels_, team_, mesh, box, axes);
    }
}

template <class Real>
void PartForces<Real>::assign_to_meshes(int domain) {
    for (std::size_t mesh = 0; mesh < meshes_.size(); ++mesh) {
        meshes_[mesh].assign(domain, domains_[domain].meshes[mesh].atoms);
    }
}

template <class Real>
void PartForces<Real>::set_box(const Box& box) {
    neighbourhood_.set_box(box);
    team_.for_each_domain([&](int domain) { aim_offsets(domain); });
    if (std::ranges::any_of(grown_meshes_, [&](const Mesh& mesh) { return has_outgrown(box, mesh); })) {
        make_mesh_solvers(box);
        team_.for_each_domain([&](int domain) { assign_to_meshes(domain); });
    }
    for (MeshSolver<Real>& mesh : meshes_) {
        mesh.set_box(box);
    }
}

template <class Real>
void PartForces<Real>::follow(int domain, const Vec3d* positions) {
    const Domain& own = domains_[domain];
    moves_[domain] = neighbourhood_.follow(domain, positions, own.sources.data(), own.offsets.data());
}

template <class Real>
void PartForces<Real>::renew_lists(const Vec3d* positions, double squared_step, bool is_jump) {
    moves_[0].squared_step = squared_step;
    if (neighbourhood_.note_step(moves_, is_jump)) {
        search(positions);
    }
}

template <class Real>
void PartForces<Real>::search(const Vec3d* positions) {
    Atoms& atoms = neighbourhood_.atoms();
    team_.for_each_domain([&](int domain) {
        Cluster* clusters = atoms.clusters.data() + atoms.owned_by(domain).begin;
        atoms.for_each_atom(domain, [&](std::size_t local, const Cluster& /*cluster*/, int slot) {
            const Buffer<Quad<std::int32_t>>& sources = domains_[domain].sources;
            __builtin_prefetch(positions + sources[std::min(local + clusters_ahead, sources.size() - 1)][slot]);
            set_slot(clusters[local].position, slot, positions[sources[local][slot]]);
        });
        const Span share = team_.share(atoms.images.size(), domain);
        std::fill_n(atoms.images.data() + share.begin, share.size(), Vec3i{});
    });
    neighbourhood_.search();
    forces_.note_new_clusters();
    team_.for_each_domain([&](int domain) { note_new_clusters(domain); });
}

template <class Real>
void PartForces<Real>::note_new_clusters(int domain) {
    const Atoms& atoms = neighbourhood_.atoms();
    const bool is_in_brick = !atoms.box.is_tilted() || part_.system.force_field.cutoff() == 0;
    Domain& own = domains_[domain];
    own.sources.reset(atoms.owned_by(domain).size());
    own.offsets.assign_zeros(own.sources.size());
    own.wrapped.clear();
    own.meshes.assign(meshes_.size(), {});
    for (std::uint32_t slot = 0; slot < own.sources.size() * cluster_size; ++slot) {
        const Cluster& cluster = atoms.clusters[atoms.owned_by(domain).begin + slot / cluster_size];
        const int lane = static_cast<int>(slot % cluster_size);
        if (slot / cluster_size + clusters_ahead < own.sources.size()) {
            const std::int32_t later = std::max((&cluster)[clusters_ahead].atom[lane], 0);
            __builtin_prefetch(&part_.atoms[later]);
            __builtin_prefetch(&atoms.images[later]);
            __builtin_prefetch(&places_[later]);
        }
        const bool is_filled = cluster.atom[lane] != no_atom;
        const std::int32_t atom = cluster.atom[is_filled ? lane : 0];
        const std::int32_t source = own.sources[slot / cluster_size][lane] = part_.atoms[atom];
        const Vec3i into_brick = is_in_brick ? Vec3i{} : image_in_brick(atoms.box, at_slot(cluster.position, lane));
        if (const Vec3i image = into_brick - atoms.images[atom]; image != Vec3i{}) {
            own.wrapped.push_back({slot, image});
        }
        if (!is_filled) {
            continue;
        }
        places_[atom] = {static_cast<std::uint32_t>(domain), slot};
        for (std::size_t mesh = 0; mesh < meshes_.size(); ++mesh) {
            if (grown_meshes_[mesh].strengths[source] != 0) {
                own.meshes[mesh].atoms.push_back(source);
                own.meshes[mesh].slots.push_back(slot);
            }
        }
    }
    aim_offsets(domain);
    assign_to_meshes(domain);
}

template <class Real>
void PartForces<Real>::aim_offsets(int domain) {
    Domain& own = domains_[domain];
    for (const Wrapped& atom : own.wrapped) {
        set_slot(own.offsets[atom.slot / cluster_size], atom.slot % cluster_size,
                 neighbourhood_.encoding().encode(neighbourhood_.atoms().box.span(vec3_cast<double>(atom.image))));
    }
}

template <class Real>
void PartForces<Real>::compute_pairs(Fields wanted, bool wants_virial, const std::function<void(int)>& prepared) {
    forces_.compute(wanted, wants_virial, [&](int domain) {
        neighbourhood_.refresh(domain);
        prepared(domain);
    });
}

template <class Real>
void PartForces<Real>::compute_meshes(const Vec3d* positions, Fields wanted) {
    for (MeshSolver<Real>& mesh : meshes_) {
        mesh.compute(positions, wanted.totals);
    }
}

template <class Real>
void PartForces<Real>::finish(int domain) {
    auto* sums = reinterpret_cast<Real*>(forces_.finish(domain));
    for (std::size_t mesh = 0; mesh < meshes_.size(); ++mesh) {
        const Quad<Real>* force = meshes_[mesh].forces(domain);
        for (const std::uint32_t slot : domains_[domain].meshes[mesh].slots) {
            Real* sum = sums + first_component(slot);
            sum[0] += (*force)[0];
            sum[cluster_size] += (*force)[1];
            sum[std::size_t{2} * cluster_size] += (*force)[2];
            ++force;
        }
    }
}

template <class Real>
void PartForces<Real>::add_forces(Span atoms, Vec3d* forces) const {
    const auto force_of = [&](std::size_t atom) {
        const Place place = places_[atom];
        return reinterpret_cast<const Real*>(forces_.site().forces.at(place.domain)) + first_component(place.slot);
    };
    const Span own = places_of(atoms, part_.atoms);
    for (std::size_t atom = own.begin; atom < own.end; ++atom) {
        const Real* later = force_of(std::min(atom + clusters_ahead * cluster_size, places_.size() - 1));
        __builtin_prefetch(later);
        __builtin_prefetch(later + std::size_t{2} * cluster_size);
        const Real* force = force_of(atom);
        forces[part_.atoms[atom]] += {force[0], force[cluster_size], force[std::size_t{2} * cluster_size]};
    }
}

template <class Real>
void PartForces<Real>::add_to(Frame& frame, Fields wanted) const {
    const ForceSite<Real>& site = forces_.site();
    if (wanted.totals) {
        site.add_totals(frame.totals);
        for (std::size_t mesh = 0; mesh < meshes_.size(); ++mesh) {
            frame.totals.meshes[part_.meshes[mesh]] = meshes_[mesh].energy();
            frame.totals.virial += meshes_[mesh].virial();
        }
    }
    if (wanted.atom_energies || wanted.atom_virials) {
        const Frame own =
            take_snapshot(team_, site, {.atom_energies = wanted.atom_energies, .atom_virials = wanted.atom_virials});
        for (std::size_t atom = 0; atom < own.atom_energies.size(); ++atom) {
            frame.atom_energies[part_.atoms[atom]] += own.atom_energies[atom];
        }
        for (std::size_t atom = 0; atom < own.atom_virials.size(); ++atom) {
            frame.atom_virials[part_.atoms[atom]] += own.atom_virials[atom];
        }
    }
}

template <class Real>
std::int32_t PartForces<Real>::density_past_table() const {
    std::int32_t first = no_atom;
    for (const auto& domain : forces_.site().domains) {
        first = earlier_atom(first, domain.density_past_table);
    }
    return first == no_atom ? no_atom : part_.atoms[first];
}

template <class Real>
std::vector<ListedPair> PartForces<Real>::listed_pairs() const {
    std::vector<ListedPair> pairs = neighbourhood_.listed_pairs();
    for (ListedPair& pair : pairs) {
        pair = {part_.atoms[pair.i], part_.atoms[pair.j], pair.separation};
    }
    return pairs;
}

template class PartForces<float>;
template class PartForces<double>;

}  // namespace brisk::cpu

#pragma once

#include <deque>
#include <vector>

#include "backend/cpu/forces.h"
#include "backend/cpu/mesh/mesh_solver.h"
#include "backend/cpu/molecular/pair_parts.h"

namespace brisk::cpu {

/// The pair and mesh forces of one PairPart. Its clusters follow positions that are kept in the whole System's order,
/// and that need not be in the box.
template <class Real>
class PartForces {
public:
    PartForces(const Kernels<Real>& kernels, Team& team, const System& whole, PairPart part, const State& state,
               const StepPlan& plan, const std::optional<FixedLives>& lives);

    const ListSchedule& schedule() const { return neighbourhood_.schedule(); }

    void set_box(const Box& box);
    void follow(int domain, const Vec3d* positions);

    /// Searches if that is due, once all domains have followed. `squared_step` bounds the atoms' last moves.
    void renew_lists(const Vec3d* positions, double squared_step, bool is_jump);

    /// `prepared(domain)` is called once the domain's lists are ready.
    void compute_pairs(Fields wanted, bool wants_virial, const std::function<void(int)>& prepared);
    void compute_meshes(const Vec3d* positions, Fields wanted);

    /// Completes the forces on a domain's own atoms. It must run once for each domain, after those two.
    void finish(int domain);

    /// Adds the forces on a run of the whole System's atoms, once all domains have finished.
    void add_forces(Span atoms, Vec3d* forces) const;

    /// Adds the energies and virials that the last computation was asked for.
    void add_to(Frame& frame, Fields wanted) const;

    /// An atom of the whole System whose density is past its table, or no_atom.
    std::int32_t density_past_table() const;

    std::vector<ListedPair> listed_pairs() const;
    PairWork pair_work() const { return neighbourhood_.pair_work(); }

private:
    /// An atom that the search took to another image.
    struct Wrapped {
        std::uint32_t slot;
        Vec3i image;
    };

    struct MeshAtoms {
        std::vector<std::int32_t> atoms;
        std::vector<std::uint32_t> slots;
    };

    struct alignas(cache_line) Domain {
        Buffer<Quad<std::int32_t>> sources;
        Buffer<Coordinates<Real>> offsets;
        std::vector<Wrapped> wrapped;
        std::vector<MeshAtoms> meshes;
    };

    /// Where an atom's force is.
    struct Place {
        std::uint32_t domain, slot;
    };

    void make_mesh_solvers(const Box& box);
    void assign_to_meshes(int domain);
    void search(const Vec3d* positions);
    void note_new_clusters(int domain);
    void aim_offsets(int domain);

    const MeshKernels<Real>& mesh_kernels_;
    Team& team_;
    PairPart part_;
    Neighbourhood<Real> neighbourhood_;
    Forces<Real> forces_;
    std::vector<Mesh> grown_meshes_;
    std::deque<MeshSolver<Real>> meshes_;
    std::vector<Domain> domains_;
    std::vector<MotionResult> moves_;
    std::vector<Place> places_;
};

}  // namespace brisk::cpu

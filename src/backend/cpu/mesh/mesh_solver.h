#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "backend/cpu/mesh/convolution.h"
#include "backend/cpu/mesh/shared_planes.h"
#include "backend/cpu/team.h"
#include "base/box.h"
#include "physics/mesh/slab.h"

namespace brisk::cpu {

/// The forces of one Mesh. Each domain spreads its atoms onto planes of its own, which are added in a fixed order. On
/// one of several ranks, energy and virial are a part of the whole.
template <class Real>
class MeshSolver {
public:
    /// Any order of `axes` gives the right result. It is fastest if domains are slabs along the first, and consecutive
    /// atoms run along the second.
    MeshSolver(const MeshKernels<Real>& kernels, Team& team, const Mesh& mesh, const Box& box,
               const std::array<int, 3>& axes);

    void set_box(const Box& box);

    /// Gives a domain its atoms. Each atom with a strength must be in one domain. Domains may call this side by side.
    void assign(int domain, std::span<const std::int32_t> atoms);

    /// `positions` are in the System's order, and the number after the last must be readable.
    void compute(const Vec3d* positions, bool wants_totals);

    /// In the order of `assign`.
    const Quad<Real>* forces(int domain) const { return domains_[domain].forces.data(); }
    double energy() const { return totals_.energy; }
    const Tensor& virial() const { return totals_.virial; }

private:
    struct alignas(cache_line) Domain {
        Buffer<MeshBatch<Real>> batches;
        Buffer<Quad<Real>> forces;
        std::vector<std::uint8_t> starts_stencil;
        Buffer<Real> strips;
        std::vector<Real*> planes;  ///< Into `strips`; null for those that no atom reaches.
        Buffer<Real> plain_plane;
        typename Convolution<Real>::Scratch scratch;
        WaveSums sums;
        SlabMoments<double> moments{};
    };

    StencilJob<Real> job_for(Domain& domain, const std::vector<Real*>& planes) const;
    void spread(Domain& domain, const Vec3d* positions);
    void make_room_for_planes(Domain& domain) const;
    template <class Work>
    void share_out(Span items, const Work& work);
    void convolve_rows(Span rows, bool wants_totals);
    void solve(bool wants_totals);
    void solve_with_other_ranks(bool wants_totals);
    void collect_plane(int plane, Real* plain) const;
    void hand_out_plane(int plane, Real* plain);
    void add_slab_term(const Vec3d* positions, double gap);

    const MeshKernels<Real>& kernels_;
    Team& team_;
    const Mesh& mesh_;
    std::array<int, 3> axes_;
    const StencilKernels<Real>& stencils_;
    PlaneShape shape_;
    Box box_;
    MeshGeometry geometry_{};
    Buffer<Real> window_;
    Convolution<Real> convolution_;
    Buffer<Real> potential_;
    std::vector<Real*> potential_planes_;
    std::vector<Domain> domains_;
    std::optional<SharedPlanes<Real>> shared_planes_;
    WaveSums totals_;
};

}  // namespace brisk::cpu

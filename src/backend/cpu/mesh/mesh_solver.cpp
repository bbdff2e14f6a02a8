#include "backend/cpu/mesh/mesh_solver.h"

#include <algorithm>
#include <utility>

#include "backend/cpu/rank.h"
#include "plan/backend.h"

namespace brisk::cpu {
namespace {

std::size_t stencil_kind(const MeshWindow& window) {
    const int* side = std::ranges::lower_bound(stencil_sides, std::max(window.support, window.degree + 1));
    if (side == std::end(stencil_sides)) {
        throw BackendLimit("the mesh's window is too wide for the CPU back end");
    }
    return side - std::begin(stencil_sides);
}

PlaneShape plane_shape(int row_count, int point_count, int stencil_side) {
    const std::size_t width = strip_width(stencil_side);
    const std::size_t strip_count = (point_count - 1) / (width / 2) + 1;
    const PlaneShape shape{row_count,
                           point_count,
                           stencil_side,
                           static_cast<int>(strip_count),
                           (row_count + stencil_side - 1) * width,
                           (strip_count + 1) * width / 2};
    // Offsets pass through floats.
    if (shape.size_in_strips() > std::size_t{1} << 24) {
        throw BackendLimit("the mesh's planes are too large for the CPU back end");
    }
    return shape;
}

template <class Real>
Buffer<Real> shifted_windows(const MeshWindow& window, int side) {
    const std::size_t width = strip_width(side);
    Buffer<Real> table;
    table.assign_zeros(width / 2 * side * width);
    for (std::size_t shift = 0; shift < width / 2; ++shift) {
        for (int point = 0; point < window.support; ++point) {
            for (int power = 0; power <= window.degree; ++power) {
                table[(shift * side + power) * width + shift + point] =
                    static_cast<Real>(window.coefficients[point * (window.degree + 1) + power]);
            }
        }
    }
    return table;
}

/// Calls `visit(value, image)` for the points that stencils reach past the end of a row.
template <class Real, class Visit>
void for_each_wrapped_point(const PlaneShape& shape, Real* plain, const Visit& visit) {
    for (int past = 0; past < shape.stencil_side - 1; ++past) {
        Real* value = plain + past % shape.point_count;
        Real* image = plain + shape.point_count + past;
        for (int row = 0; row < shape.row_count; ++row, value += shape.row_stride, image += shape.row_stride) {
            visit(*value, *image);
        }
    }
}

}  // namespace

template <class Real>
MeshSolver<Real>::MeshSolver(const MeshKernels<Real>& kernels, Team& team, const Mesh& mesh, const Box& box,
                             const std::array<int, 3>& axes)
    : kernels_(kernels),
      team_(team),
      mesh_(mesh),
      axes_(axes),
      stencils_(kernels.stencils[stencil_kind(mesh.window)]),
      shape_(plane_shape(mesh.size[axes[1]], mesh.size[axes[2]], stencil_sides[stencil_kind(mesh.window)])),
      window_(shifted_windows<Real>(mesh.window, shape_.stencil_side)),
      convolution_(kernels, mesh, axes, shape_.row_stride),
      domains_(team.size()) {
    set_box(box);
    const int plane_count = geometry_.size[0];
    potential_.reset(plane_count * shape_.size_in_strips());
    for (int plane = 0; plane < plane_count + shape_.stencil_side - 1; ++plane) {
        potential_planes_.push_back(&potential_[plane % plane_count * shape_.size_in_strips()]);
    }
    for (Domain& domain : domains_) {
        domain.starts_stencil.resize(plane_count);
        domain.planes.resize(potential_planes_.size());
        domain.plain_plane.assign_zeros(shape_.row_count * shape_.row_stride);
        domain.scratch = convolution_.make_scratch();
    }
    if (team.rank() != nullptr) {
        shared_planes_.emplace(team.rank()->ranks, plane_count, shape_.row_count, domains_[0].plain_plane.size());
    }
}

template <class Real>
void MeshSolver<Real>::set_box(const Box& of_atoms) {
    const Box& box = box_ = mesh_.cell(of_atoms);
    geometry_.origin = box.origin;
    for (int place = 0; place < 3; ++place) {
        const int axis = axes_[place];
        geometry_.size[place] = mesh_.size[axis];
        geometry_.reciprocal[place] = {box.edge_multiples({1, 0, 0})[axis], box.edge_multiples({0, 1, 0})[axis],
                                       box.edge_multiples({0, 0, 1})[axis]};
    }
}

template <class Real>
void MeshSolver<Real>::assign(int domain, std::span<const std::int32_t> atoms) {
    Domain& own = domains_[domain];
    own.batches.reset((atoms.size() + mesh_batch_size - 1) / mesh_batch_size);
    own.forces.reset(own.batches.size() * mesh_batch_size);
    for (std::size_t k = 0; k < own.forces.size(); ++k) {
        MeshBatch<Real>& batch = own.batches[k / mesh_batch_size];
        batch.atom[k % mesh_batch_size] = atoms[std::min(k, atoms.size() - 1)];
        batch.strength[k % mesh_batch_size] = k < atoms.size() ? static_cast<Real>(mesh_.strengths[atoms[k]]) : 0;
    }
}

template <class Real>
template <class Work>
void MeshSolver<Real>::share_out(Span items, const Work& work) {
    team_.for_each_domain([&](int domain) {
        const Span share = team_.share(items.size(), domain);
        for (std::size_t index = share.begin; index < share.end; ++index) {
            work(domains_[domain], static_cast<int>(items.begin + index));
        }
    });
}

template <class Real>
void MeshSolver<Real>::convolve_rows(Span rows, bool wants_totals) {
    share_out(rows, [&](Domain& domain, int row) {
        convolution_.convolve(row, geometry_, box_.volume(), wants_totals ? &domain.sums : nullptr, domain.scratch);
    });
}

template <class Real>
void MeshSolver<Real>::solve(bool wants_totals) {
    const Span planes{0, static_cast<std::size_t>(geometry_.size[0])};
    share_out(planes, [&](Domain& domain, int plane) {
        collect_plane(plane, domain.plain_plane.data());
        convolution_.put_plane(plane, domain.plain_plane.data(), domain.scratch);
    });
    convolve_rows({0, static_cast<std::size_t>(geometry_.size[1])}, wants_totals);
    share_out(planes, [&](Domain& domain, int plane) {
        convolution_.get_plane(plane, domain.plain_plane.data(), domain.scratch);
        hand_out_plane(plane, domain.plain_plane.data());
    });
}

template <class Real>
void MeshSolver<Real>::solve_with_other_ranks(bool wants_totals) {
    SharedPlanes<Real>& shared = *shared_planes_;
    std::vector<int> reached;
    for (int plane = 0; plane < geometry_.size[0]; ++plane) {
        if (std::ranges::any_of(domains_, [&](const Domain& domain) { return domain.planes[plane] != nullptr; })) {
            reached.push_back(plane);
        }
    }
    shared.start(reached);
    share_out({0, reached.size()},
              [&](Domain& /*domain*/, int index) { collect_plane(reached[index], shared.reached(index)); });
    shared.send_to_owners();
    share_out(shared.own_planes(), [&](Domain& domain, int plane) {
        shared.add_up(plane, domain.plain_plane.data());
        convolution_.put_plane(plane, domain.plain_plane.data(), domain.scratch);
    });
    shared.turn(convolution_, true);
    convolve_rows(shared.own_rows(), wants_totals);
    shared.turn(convolution_, false);
    share_out(shared.own_planes(), [&](Domain& domain, int plane) {
        convolution_.get_plane(plane, domain.plain_plane.data(), domain.scratch);
        shared.answer(plane, domain.plain_plane.data());
    });
    shared.send_back();
    share_out({0, reached.size()},
              [&](Domain& /*domain*/, int index) { hand_out_plane(reached[index], shared.reached(index)); });
}

template <class Real>
void MeshSolver<Real>::compute(const Vec3d* positions, bool wants_totals) {
    team_.for_each_domain([&](int domain) { spread(domains_[domain], positions); });
    if (shared_planes_) {
        solve_with_other_ranks(wants_totals);
    } else {
        solve(wants_totals);
    }
    team_.for_each_domain([&](int domain) {
        stencils_.gather(job_for(domains_[domain], potential_planes_), domains_[domain].forces.data());
    });

    totals_ = {};
    for (std::size_t domain = 0; wants_totals && domain < domains_.size(); ++domain) {
        totals_.energy += domains_[domain].sums.energy;
        totals_.virial += domains_[domain].sums.virial;
    }
    if (mesh_.slab_gap) {
        add_slab_term(positions, *mesh_.slab_gap);
    }
}

template <class Real>
StencilJob<Real> MeshSolver<Real>::job_for(Domain& domain, const std::vector<Real*>& planes) const {
    return {domain.batches.data(), domain.batches.size(), geometry_, shape_, window_.data(), planes.data()};
}

template <class Real>
void MeshSolver<Real>::spread(Domain& domain, const Vec3d* positions) {
    domain.sums = {};
    std::ranges::fill(domain.starts_stencil, 0);
    kernels_.locate(job_for(domain, domain.planes), positions, domain.starts_stencil.data());
    make_room_for_planes(domain);
    stencils_.spread(job_for(domain, domain.planes));
}

template <class Real>
void MeshSolver<Real>::make_room_for_planes(Domain& domain) const {
    const int plane_count = geometry_.size[0];
    const auto is_reached = [&](int plane) {
        for (int back = 0; back < shape_.stencil_side; ++back, plane = (plane == 0 ? plane_count : plane) - 1) {
            if (domain.starts_stencil[plane] != 0) {
                return true;
            }
        }
        return false;
    };
    std::size_t reached_count = 0;
    for (int plane = 0; plane < plane_count; ++plane) {
        reached_count += is_reached(plane);
    }
    domain.strips.assign_zeros(reached_count * shape_.size_in_strips());
    std::size_t used = 0;
    for (int plane = 0; plane < std::ssize(domain.planes); ++plane) {
        if (plane >= plane_count) {
            domain.planes[plane] = domain.planes[plane - plane_count];
        } else {
            domain.planes[plane] = is_reached(plane) ? &domain.strips[used++ * shape_.size_in_strips()] : nullptr;
        }
    }
}

template <class Real>
void MeshSolver<Real>::collect_plane(int plane, Real* plain) const {
    std::fill_n(plain, shape_.row_count * shape_.row_stride, Real{0});
    for (const Domain& other : domains_) {
        if (other.planes[plane] != nullptr) {
            stencils_.add_strips(shape_, other.planes[plane], plain);
        }
    }
    for_each_wrapped_point(shape_, plain, [](Real& value, Real image) { value += image; });
}

template <class Real>
void MeshSolver<Real>::hand_out_plane(int plane, Real* plain) {
    for_each_wrapped_point(shape_, plain, [](Real value, Real& image) { image = value; });
    stencils_.cut_strips(shape_, plain, potential_planes_[plane]);
}

template <class Real>
void MeshSolver<Real>::add_slab_term(const Vec3d* positions, double gap) {
    const auto for_each_atom = [&](const auto& visit) {
        team_.for_each_domain([&](int index) {
            Domain& domain = domains_[index];
            for (std::size_t k = 0; k < domain.forces.size(); ++k) {
                const MeshBatch<Real>& batch = domain.batches[k / mesh_batch_size];
                const double z = positions[batch.atom[k % mesh_batch_size]].z - box_.origin.z;
                visit(domain, k, batch.strength[k % mesh_batch_size], slab_height(z / box_.lengths.z, gap));
            }
        });
    };
    for_each_atom([](Domain& domain, std::size_t /*k*/, double strength, double height) {
        domain.moments.add(strength, height);
    });
    SlabMoments<double> moments{};
    for (Domain& domain : domains_) {
        const SlabMoments<double> part = std::exchange(domain.moments, {});
        moments = {moments.net + part.net, moments.first + part.first, moments.second + part.second};
    }
    moments = sum_over_ranks(team_, moments);
    const double area = box_.lengths.x * box_.lengths.y;
    for_each_atom([&](Domain& domain, std::size_t k, double strength, double height) {
        domain.forces[k][2] += static_cast<Real>(moments.force_along_z(strength, height, area));
    });
    const double energy = moments.energy(area, box_.lengths.z) / sum_over_ranks(team_, 1.0);
    totals_.energy += energy;
    totals_.virial += SlabMoments<double>::virial(energy);
}

template class MeshSolver<float>;
template class MeshSolver<double>;

}  // namespace brisk::cpu

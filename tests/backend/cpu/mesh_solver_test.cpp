#include "backend/cpu/mesh/mesh_solver.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "backend/cpu/instruction_sets.h"
#include "plan/long_range/mesh_sum.h"
#include "plan/long_range/splitting.h"
#include "support/frames.h"

namespace brisk::cpu {
namespace {

using namespace long_range;

struct Case {
    Mesh mesh;
    Box box{.origin = {-1, 2, 0.5}, .lengths = {3, 3.5, 4}, .xy = 0.9, .xz = -1.2, .yz = 0.6};
    std::vector<Vec3d> positions;

    Case(const Splitting& splitting, const Window& window, const Vec3i& size, int atom_count = 101) {
        test::Random random(atom_count);
        std::vector<double> strengths;
        for (int atom = 0; atom < atom_count; ++atom) {
            positions.push_back(random.in_cube(20));
            strengths.push_back(random.between(-1, 1.2));
        }
        positions.front() = box.origin - Vec3d{1e-17, 1e-17, 1e-17};
        mesh = make_mesh(splitting, window, size, strengths);
    }
};

template <class Real>
void expect_plain_result(const MeshKernels<Real>& kernels, const Case& sample, int domain_count,
                         const std::array<int, 3>& axes, double tolerance) {
    const std::size_t count = sample.positions.size();
    std::vector<Vec3d> expected(count);
    const MeshSum sum = sum_mesh(sample.mesh, sample.box, sample.positions, expected);

    Team team(domain_count);
    MeshSolver<Real> solver(kernels, team, sample.mesh, test::cubic_box(5), axes);
    std::vector<std::int32_t> atoms(count);
    std::iota(atoms.begin(), atoms.end(), 0);
    std::ranges::sort(atoms, {}, [&](std::int32_t atom) {
        const double fraction = sample.box.to_fractional(sample.positions[atom])[axes[0]];
        return fraction - std::floor(fraction);
    });
    for (int domain = 0; domain < domain_count; ++domain) {
        const Span share = team.share(count, domain);
        solver.assign(domain, std::span{atoms}.subspan(share.begin, share.size()));
    }
    std::vector<Vec3d> padded = sample.positions;
    padded.emplace_back();
    // Nothing may be left of a step in another box.
    solver.compute(padded.data(), true);
    solver.set_box(sample.box);
    solver.compute(padded.data(), true);

    std::vector<Vec3d> forces(count);
    for (int domain = 0; domain < domain_count; ++domain) {
        const Span share = team.share(count, domain);
        for (std::size_t k = 0; k < share.size(); ++k) {
            const Quad<Real>& force = solver.forces(domain)[k];
            forces[atoms[share.begin + k]] = {force[0], force[1], force[2]};
        }
    }
    EXPECT_LT(test::relative_error(forces, expected), tolerance);
    EXPECT_NEAR(solver.energy(), sum.energy, tolerance * std::abs(sum.energy));
    const Tensor error = solver.virial() + -1.0 * sum.virial;
    for (const double element : {error.xx, error.yy, error.zz, error.xy, error.xz, error.yz}) {
        EXPECT_NEAR(element, 0, tolerance * std::abs(sum.energy));
    }
}

void expect_plain_result(const Case& sample, int domain_count = 3, const std::array<int, 3>& axes = {2, 0, 1}) {
    for (const InstructionSet& set : instruction_sets()) {
        SCOPED_TRACE(set.name);
        expect_plain_result(set.kernels.mixed.mesh, sample, domain_count, axes, 2e-5);
        expect_plain_result(set.kernels.full.mesh, sample, domain_count, axes, 1e-11);
    }
}

TEST(MeshSolver, TakesEverySupport) {
    for (int order = 3; order <= widest_support; ++order) {
        SCOPED_TRACE(order);
        expect_plain_result(Case(gaussian_coulomb(2), b_spline_window(order), {15, 16, 21}));
    }
}

TEST(MeshSolver, TakesAxesInAnyOrder) {
    const Case sample(polynomial_coulomb({1, {4.375, -5.25, 1.875}}, 40), prolate_window(5, 9), {10, 12, 18});
    std::array axes{0, 1, 2};
    do {
        expect_plain_result(sample, 2, axes);
    } while (std::ranges::next_permutation(axes).found);
}

TEST(MeshSolver, TakesMeshesNarrowerThanItsStencils) {
    expect_plain_result(Case(gaussian_coulomb(0.7), b_spline_window(9), {5, 3, 4}));
}

TEST(MeshSolver, TakesDomainsWithoutAtoms) {
    expect_plain_result(Case(gaussian_coulomb(2), b_spline_window(4), {14, 14, 20}, 3), 7);
}

TEST(MeshSolver, SumsDispersion) {
    expect_plain_result(Case(gaussian_dispersion(2, -1), b_spline_window(4), {12, 14, 16}), 1);
}

TEST(MeshSolver, AddsTheSlabTerm) {
    Case sample(gaussian_coulomb(2), b_spline_window(5), {12, 14, 16});
    sample.mesh.slab_gap = 0.3;
    expect_plain_result(sample);
}

}  // namespace
}  // namespace brisk::cpu

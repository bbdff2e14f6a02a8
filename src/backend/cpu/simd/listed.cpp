#include "backend/cpu/simd/images.h"
#include "backend/cpu/simd/parts.h"
#include "backend/cpu/simd/table.h"
#include "backend/cpu/simd/tile.h"
#include "physics/bonded/registry.h"

namespace brisk::cpu::BRISK_ISA {
namespace {

template <class Real>
using Terms = Pack<Real, register_lanes<Real>>;

int arm_count(int atom_count) { return atom_count > 1 ? atom_count - 1 : 1; }

template <class Real>
BRISK_KERNEL void measure(const ListedJob<Real>& shared_job, const Box& box, const Vec3d* positions,
                          const Vec3d* anchors, ListedBatch<Real>& batch) {
    using P = Pack<double, Terms<Real>::size>;
    const ListedJob<Real> job = shared_job;
    const ShortestImages shortest(box);
    for (std::size_t at = 0; at < job.count; at += P::size) {
        const auto atom = [&](int k) {
            return load_vectors<P>(positions, [atoms = job.atoms[k] + at](std::size_t lane) { return atoms[lane]; });
        };
        Vec3<P> from = atom(0);
        if (job.atom_count == 1) {
            const auto term = [at](std::size_t lane) { return at + lane; };
            const Vec3<P> arm =
                anchors == nullptr ? Vec3<P>{0.0, 0.0, 0.0} : shortest(from - load_vectors<P>(anchors, term));
            store_vectors(convert<Real>(arm), batch.arms[0], at);
        }
        for (int k = 1; k < job.atom_count; ++k) {
            const Vec3<P> to = atom(k);
            store_vectors(convert<Real>(shortest(to - from)), batch.arms[k - 1], at);
            from = to;
        }
    }
}

template <class Real, class Form>
BRISK_KERNEL void evaluate(const ListedJob<Real>& shared_job, ListedBatch<Real>& batch) {
    static_assert(Form::atom_count <= most_listed_atoms);
    using P = Terms<Real>;
    const ListedJob<Real> job = shared_job;
    const Table<P> splines(job.spline_pieces);
    for (std::size_t at = 0; at < job.count; at += P::size) {
        Arms<P, Form::atom_count> arms;
        BRISK_UNROLL
        for (std::size_t k = 0; k < arms.size(); ++k) {
            arms[k] = load_vectors<P>(batch.arms[k], at);
        }
        const auto parameter = [&](std::size_t column) { return P::load(job.parameters[column] + at); };
        const auto term = evaluate_listed<Form, P>(arms, load_parameters<Form, P>(parameter), splines);
        BRISK_UNROLL
        for (std::size_t k = 0; k < arms.size(); ++k) {
            store_vectors(term.pulls[k], batch.pulls[k], at);
        }
        term.energy.store(batch.energies + at);
        term.coulomb.store(batch.coulomb_energies + at);
    }
}

template <class Real>
BRISK_KERNEL void spread(const ListedJob<Real>& shared_job, const ListedBatch<Real>& batch, Quad<Real>* forces) {
    using P = Terms<Real>;
    const ListedJob<Real> job = shared_job;
    const Vec3<P> none{0.0, 0.0, 0.0};
    for (std::size_t at = 0; at < job.count; at += P::size) {
        Vec3<P> before = job.atom_count == 1 ? load_vectors<P>(batch.pulls[0], at) : none;
        for (int k = 0; k < job.atom_count; ++k) {
            const Vec3<P> after = k + 1 < job.atom_count ? load_vectors<P>(batch.pulls[k], at) : none;
            add_to_rows(before - after, forces, [rows = job.rows[k] + at](std::size_t lane) { return rows[lane]; });
            before = after;
        }
    }
}

template <class Real>
BRISK_KERNEL void tally(const ListedJob<Real>& job, const ListedBatch<Real>& batch, double& energy,
                        double& coulomb_energy, Tensor& virial) {
    using P = Terms<Real>;
    Pack<double, P::size> other = 0.0, coulomb = 0.0;
    Symmetric<Pack<double, P::size>> w;
    for (std::size_t at = 0; at < job.count; at += P::size) {
        other += convert<double>(P::load(batch.energies + at));
        coulomb += convert<double>(P::load(batch.coulomb_energies + at));
        for (int k = 0; k < arm_count(job.atom_count); ++k) {
            w += outer(convert<double>(load_vectors<P>(batch.arms[k], at)),
                       convert<double>(load_vectors<P>(batch.pulls[k], at)));
        }
    }
    energy += sum_of_lanes(other);
    coulomb_energy += sum_of_lanes(coulomb);
    virial += sum_of_lanes(w);
}

template <class Real, class... Forms>
const typename ListedKernels<Real>::Formula* formulas(std::type_identity<std::variant<Forms...>> /*all*/) {
    static constexpr typename ListedKernels<Real>::Formula kernels[] = {evaluate<Real, Forms>...};
    return kernels;
}

}  // namespace

template <class Real>
ListedKernels<Real> listed_kernels() {
    return {measure<Real>, formulas<Real>(std::type_identity<ListedForm>{}), spread<Real>, tally<Real>};
}

template ListedKernels<float> listed_kernels();
template ListedKernels<double> listed_kernels();

}  // namespace brisk::cpu::BRISK_ISA

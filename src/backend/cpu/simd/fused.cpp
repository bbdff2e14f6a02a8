#include "backend/cpu/simd/pack_math.h"
#include "backend/cpu/simd/parts.h"
#include "backend/cpu/simd/table.h"
#include "backend/cpu/simd/tile.h"
#include "physics/registry.h"

namespace brisk::cpu::BRISK_ISA {
namespace {

// A term is made for one row, and gives the force over r of a tile's `listed` pairs that are within its cut-off.

template <class Real>
class OneType {
public:
    using P = TilePack<Real>;

    OneType(const FusedJob<Real>& job, std::size_t /*row*/)
        : parameters_{P::broadcast(job.lennard_jones[0][0][0]), P::broadcast(job.lennard_jones[1][0][0])},
          squared_cutoff_(P::broadcast(job.lennard_jones[2][0][0])) {}

    P operator()(const Distance<P>& r, std::size_t /*cluster*/, const typename P::Flags& listed) const {
        return zero_unless(listed & (r.squared < squared_cutoff_), LennardJones::evaluate(r, parameters_).force_over_r);
    }

private:
    LennardJones::Parameters<P> parameters_;
    P squared_cutoff_;
};

/// Lane (i, t) of a column holds the entry for atom i and type t, so one shuffle by the types of j looks up a tile.
class FewTypes {
public:
    using P = TilePack<float>;

    FewTypes(const FusedJob<float>& job, std::size_t row) : types_(job.types) {
        BRISK_UNROLL
        for (int column = 0; column < 3; ++column) {
            columns_[column] = generate<P>([&](std::size_t lane) {
                const auto of_atom = [&](std::size_t i) {
                    return job.lennard_jones[column][static_cast<int>(types_[row].lane[i])].lane;
                };
                return load_blocks(P::tag, of_atom, lane / cluster_size);
            });
        }
    }

    P operator()(const Distance<P>& r, std::size_t cluster, const P::Flags& listed) const {
        const auto types = small_integer(along_j(types_[cluster]));
        const auto first_of_block = hn::AndNot(hn::Set(types.tag, cluster_size - 1), hn::Iota(types.tag, 0));
        const auto lanes = hn::IndicesFromVec(P::tag, hn::Add(first_of_block, types.part[0]));
        const auto look_up = [&](std::size_t column) {
            return map<P>([&lanes](auto entries) { return hn::TableLookupLanes(entries, lanes); }, columns_[column]);
        };
        const P force_over_r = LennardJones::evaluate(r, load_parameters<LennardJones, P>(look_up)).force_over_r;
        return zero_unless(listed & (r.squared < look_up(2)), force_over_r);
    }

private:
    const Quad<float>* types_;
    P columns_[3];
};

template <class Form>
class CoulombTerm {
public:
    using P = TilePack<float>;

    CoulombTerm(const FusedJob<float>& job, std::size_t row)
        : parameters_(load_parameters<Form, P>([&job](std::size_t index) { return P(job.coulomb_parameters[index]); })),
          splines_(job.spline_pieces),
          squared_cutoff_(P::broadcast(job.coulomb_squared_cutoff)),
          charges_(job.charges),
          row_charges_(P::broadcast(job.coulomb_constant) * along_i(charges_[row])) {}

    P operator()(const Distance<P>& r, std::size_t cluster, const P::Flags& listed) const {
        const P force_over_r = evaluate_form<Form>(r, parameters_, splines_).force_over_r;
        return zero_unless(listed & (r.squared < squared_cutoff_),
                           row_charges_ * along_j(charges_[cluster]) * force_over_r);
    }

private:
    typename Form::template Parameters<P> parameters_;
    Table<P> splines_;
    P squared_cutoff_;
    const Quad<float>* charges_;
    P row_charges_;
};

template <class Real, class... Terms>
void add_row(const FusedJob<Real>& job, std::size_t index, const Terms&... terms) {
    using P = TilePack<Real>;
    const RowAtoms<Real> row(job.geometry, index);
    RowSums<Real, 3> sums(job.sums);
    for (const Tile *tile = job.list.begin(index), *end = job.list.end(index); tile != end; ++tile) {
        row.prefetch(tile[lookahead].cluster);
        sums.prefetch(tile[lookahead].cluster);
        const std::size_t cluster = tile->cluster;
        const Vec3<P> separation = row.separation(cluster);
        const P squared = row.squared_distance(separation);
        const auto r = sizeof...(terms) == 1 ? distance_from_squared(squared) : Distance<P>::from_squared(squared);
        const auto listed = P::Flags::from_bits(tile->pairs);
        sums.add_forces(cluster, (terms(r, cluster, listed) + ...), separation);
    }
    sums.finish(index);
}

template <class Real, class... Terms>
BRISK_KERNEL void add_forces(const FusedJob<Real>& job) {
    for (std::size_t row = job.rows.begin; row < job.rows.end; ++row) {
        add_row(job, row, Terms(job, row)...);
    }
}

template <class Form>
constexpr FusedKernels<float>::Kernel with_coulomb() {
    if constexpr (CoulombForm<Form>) {
        return add_forces<float, FewTypes, CoulombTerm<Form>>;
    } else {
        return nullptr;
    }
}

template <class... Forms>
const FusedKernels<float>::Kernel* coulomb_kernels(std::type_identity<std::variant<Forms...>> /*all*/) {
    static constexpr FusedKernels<float>::Kernel kernels[] = {with_coulomb<Forms>()...};
    return kernels;
}

}  // namespace

template <class Real>
FusedKernels<Real> fused_kernels() {
    if constexpr (std::is_same_v<Real, float>) {
        return {add_forces<float, OneType<float>>, add_forces<float, FewTypes>,
                coulomb_kernels(std::type_identity<PairForm>{})};
    } else {
        return {add_forces<Real, OneType<Real>>};
    }
}

template FusedKernels<float> fused_kernels();
template FusedKernels<double> fused_kernels();

}  // namespace brisk::cpu::BRISK_ISA

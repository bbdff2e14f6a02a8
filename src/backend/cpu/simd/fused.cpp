#include <bit>

#include "backend/cpu/simd/pack_math.h"
#include "backend/cpu/simd/parts.h"
#include "backend/cpu/simd/table.h"
#include "backend/cpu/simd/tile.h"
#include "backend/cpu/simd/transpose.h"
#include "physics/listed_term.h"
#include "physics/registry.h"

namespace brisk::cpu::BRISK_ISA {
namespace {

// A term is started for each row, and gives the force over r of a tile's `listed` pairs that are within its cut-off.

/// Looks up four columns for a tile. For each type of j the row has a table entry whose block i holds the columns for
/// atom i, so four loads and a transposition serve any number of types.
template <class Real>
class RowTable {
public:
    using P = TilePack<Real>;

    explicit RowTable(const FusedJob<Real>& job)
        : by_type_pair_(job.by_type_pair), type_count_(job.type_count), types_(job.types), entries_(job.row_table) {}

    void start(std::size_t row) {
        const Quad<std::uint32_t> types = types_[row];
        for (std::size_t type = 0; type < type_count_; ++type) {
            const auto of_atom = [&](std::size_t i) {
                return by_type_pair_[types.lane[i] / tile_size * type_count_ + type].lane;
            };
            generate<P>([&](std::size_t lane) {
                return load_blocks(P::tag, of_atom, lane / cluster_size);
            }).store(entries_ + type * tile_size);
        }
    }

    Columns<P> look_up(std::size_t cluster) const {
        const auto entry = [&](int j) { return P::load(entries_ + types_[cluster].lane[j]); };
        Columns<P> c{entry(0), entry(1), entry(2), entry(3)};
        BRISK_UNROLL
        for (std::size_t k = 0; k < P::parts; ++k) {
            transpose_blocks(P::tag, c.x.part[k], c.y.part[k], c.z.part[k], c.w.part[k]);
        }
        return c;
    }

private:
    const Quad<Real>* by_type_pair_;
    std::size_t type_count_;
    const Quad<std::uint32_t>* types_;
    Real* entries_;
};

struct Unmodified {
    template <class Real>
    struct Parameters {};
};

template <class Real, class Form, class Modifier, std::uint32_t LookedUp, std::uint32_t Unused = 0>
class VanDerWaalsTerm {
public:
    using P = TilePack<Real>;

    static constexpr void describe(FusedShape& shape) {
        shape.form = form_index<PairForm, Form>;
        shape.looked_up = LookedUp;
        shape.unused = Unused;
        if constexpr (is_modified) {
            shape.modifier = form_index<PairModifier, Modifier>;
        }
    }

    explicit VanDerWaalsTerm(const FusedJob<Real>& job) : table_(job) {
        BRISK_UNROLL
        for (std::size_t index = 0; index <= cutoff_column; ++index) {
            constants_[index] = P::broadcast(job.van_der_waals_columns[index]);
        }
    }

    void start(std::size_t row) {
        if constexpr (LookedUp != 0) {
            table_.start(row);
        }
    }

    P operator()(const Distance<P>& r, std::size_t cluster, const typename P::Flags& listed) const {
        Columns<P> found;
        if constexpr (LookedUp != 0) {
            found = table_.look_up(cluster);
        }
        const auto column = [&](std::size_t index) -> P {
            const int place = std::popcount(LookedUp & ((1U << index) - 1));
            if ((LookedUp >> index & 1) == 0) {
                return constants_[index];
            }
            return place == 0 ? found.x : place == 1 ? found.y : place == 2 ? found.z : found.w;
        };
        PairTerm<P> term = Form::evaluate(r, load_parameters<Form, P>(column));
        if constexpr (is_modified) {
            const auto after_form = [&](std::size_t index) { return column(parameter_count<Form> + index); };
            term = Modifier::apply(term, r, load_parameters<Modifier, P>(after_form));
        }
        return zero_unless(listed & (r.squared < column(cutoff_column)), term.force_over_r);
    }

private:
    static constexpr bool is_modified = !std::is_same_v<Modifier, Unmodified>;
    static constexpr std::size_t cutoff_column = parameter_count<Form> + parameter_count<Modifier>;

    RowTable<Real> table_;
    P constants_[cutoff_column + 1];
};

template <class Form>
class CoulombTerm {
public:
    using P = TilePack<float>;

    static constexpr void describe(FusedShape& shape) { shape.coulomb_form = form_index<PairForm, Form>; }

    explicit CoulombTerm(const FusedJob<float>& job)
        : parameters_(
              load_parameters<Form, P>([&job](std::size_t index) { return P::broadcast(job.coulomb_columns[index]); })),
          splines_(job.spline_pieces),
          squared_cutoff_(P::broadcast(job.coulomb_columns[parameter_count<Form>])),
          coulomb_constant_(job.coulomb_constant),
          charges_(job.charges) {}

    void start(std::size_t row) { row_charges_ = P::broadcast(coulomb_constant_) * along_i(charges_[row]); }

    P operator()(const Distance<P>& r, std::size_t cluster, const P::Flags& listed) const {
        const P force_over_r = evaluate_form<Form>(r, parameters_, splines_).force_over_r;
        return zero_unless(listed & (r.squared < squared_cutoff_),
                           row_charges_ * along_j(charges_[cluster]) * force_over_r);
    }

private:
    typename Form::template Parameters<P> parameters_;
    Table<P> splines_;
    P squared_cutoff_;
    float coulomb_constant_;
    const Quad<float>* charges_;
    P row_charges_ = 0.0;
};

template <class... Terms>
constexpr FusedShape shape_of() {
    FusedShape shape;
    (Terms::describe(shape), ...);
    return shape;
}

template <class P>
struct MeasuredTile {
    Vec3<P> separation;
    P squared;
};

template <class Real, class... Terms>
void add_row(const FusedJob<Real>& job, std::size_t index, const Terms&... terms) {
    using P = TilePack<Real>;
    constexpr FusedShape shape = shape_of<Terms...>();
    constexpr bool has_even_powers = shape.coulomb_form == FusedShape::none && shape.modifier == FusedShape::none;
    const RowAtoms<Real> row(job.geometry, index);
    RowSums<Real, 3> sums(job.sums, job.acts_on_both);
    const auto prefetch = [&](const Tile* tile) {
        row.prefetch(tile[lookahead].cluster);
        sums.prefetch(tile[lookahead].cluster);
    };
    const auto measure = [&](const Tile* tile) {
        prefetch(tile);
        const Vec3<P> separation = row.separation(tile->cluster);
        return MeasuredTile<P>{separation, row.squared_distance(separation)};
    };
    const auto force_over_r = [&](const Tile* tile, const P& squared) {
        const auto r = has_even_powers ? distance_from_squared(squared) : Distance<P>::from_squared(squared);
        const auto listed = P::Flags::from_bits(tile->pairs);
        return (terms(r, tile->cluster, listed) + ...);
    };
    const Tile* tile = job.list.begin(index);
    const Tile* const end = job.list.end(index);
    // A tile is one long chain of operations. Where registers allow, three tiles are under way at different stages.
    if (P::parts == 1 && end - tile >= 2) {
        MeasuredTile<P> first = measure(tile), second = measure(tile + 1);
        P force = force_over_r(tile, first.squared);
        for (; tile + 2 != end; ++tile) {
            const MeasuredTile<P> third = measure(tile + 2);
            const P next_force = force_over_r(tile + 1, second.squared);
            sums.add_forces(tile->cluster, force, first.separation);
            first = second, second = third, force = next_force;
        }
        sums.add_forces(tile->cluster, force, first.separation);
        sums.add_forces(tile[1].cluster, force_over_r(tile + 1, second.squared), second.separation);
    } else {
        // With fewer registers, two short loops over a run of tiles let the processor overlap their turns instead.
        constexpr std::ptrdiff_t run_length = 64;
        alignas(cache_line) Real separations[run_length][3][tile_size], squares[run_length][tile_size];
        while (tile != end) {
            const std::ptrdiff_t count = end - tile < run_length ? end - tile : run_length;
            for (std::ptrdiff_t k = 0; k < count; ++k) {
                prefetch(tile + k);
                const Vec3<P> separation = row.separation(tile[k].cluster);
                store_vectors(separation, separations[k], 0);
                row.squared_distance(separation).store(squares[k]);
            }
            for (std::ptrdiff_t k = 0; k < count; ++k, ++tile) {
                sums.add_forces(tile->cluster, force_over_r(tile, P::load(squares[k])),
                                load_vectors<P>(separations[k], 0));
            }
        }
    }
    sums.finish(index);
}

template <class Real, class... Terms>
void add_rows(const FusedJob<Real> job, Terms... terms) {
    for (std::size_t row = job.rows.begin; row < job.rows.end; ++row) {
        (terms.start(row), ...);
        add_row(job, row, terms...);
    }
}

template <class Real, class... Terms>
BRISK_KERNEL void add_forces(const FusedJob<Real>& job) {
    add_rows(job, Terms(job)...);
}

template <class Real, class... Terms>
constexpr FusedKernel<Real> kernel{shape_of<Terms...>(), add_forces<Real, Terms...>};

template <class Real>
using OneType = VanDerWaalsTerm<Real, LennardJones, Unmodified, 0>;
using OneCutOff = VanDerWaalsTerm<float, LennardJones, Unmodified, 0b11>;
using AnyCutOff = VanDerWaalsTerm<float, LennardJones, Unmodified, 0b111>;
using ForceSwitched = VanDerWaalsTerm<float, LennardJones, ForceSwitch, 0b011011, 0b100000>;
using PotentialSwitched = VanDerWaalsTerm<float, LennardJones, PotentialSwitch, 0b11>;

/// The Coulomb forms of molecular force fields are fused with every kind of Lennard-Jones term.
#define BRISK_WITH_ALL(...)                                                                       \
    kernel<float, OneCutOff, __VA_ARGS__>, kernel<float, AnyCutOff, __VA_ARGS__>,                 \
        kernel<float, ForceSwitched, __VA_ARGS__>, kernel<float, PotentialSwitched, __VA_ARGS__>, \
        kernel<float, __VA_ARGS__>

constexpr FusedKernel<float> mixed_kernels[] = {kernel<float, OneType<float>>,
                                                kernel<float, OneCutOff>,
                                                kernel<float, AnyCutOff>,
                                                kernel<float, ForceSwitched>,
                                                kernel<float, PotentialSwitched>,
                                                BRISK_WITH_ALL(CoulombTerm<PolynomialCoulomb<4>>),
                                                BRISK_WITH_ALL(CoulombTerm<PolynomialCoulomb<5>>),
                                                BRISK_WITH_ALL(CoulombTerm<Ewald>),
                                                BRISK_WITH_ALL(CoulombTerm<ReactionField>),
                                                kernel<float, CoulombTerm<PolynomialCoulomb<8>>>,
                                                kernel<float, AnyCutOff, CoulombTerm<PolynomialCoulomb<8>>>,
                                                kernel<float, AnyCutOff, CoulombTerm<Coulomb>>,
                                                kernel<float, AnyCutOff, CoulombTerm<Debye>>,
                                                kernel<float, AnyCutOff, CoulombTerm<DistanceDielectric>>,
                                                kernel<float, AnyCutOff, CoulombTerm<TabulatedCoulomb>>};
#undef BRISK_WITH_ALL

constexpr FusedKernel<double> full_kernels[] = {kernel<double, OneType<double>>};

}  // namespace

template <class Real>
FusedKernels<Real> fused_kernels() {
    if constexpr (std::is_same_v<Real, float>) {
        return {mixed_kernels, std::size(mixed_kernels)};
    } else {
        return {full_kernels, std::size(full_kernels)};
    }
}

template FusedKernels<float> fused_kernels();
template FusedKernels<double> fused_kernels();

}  // namespace brisk::cpu::BRISK_ISA

#include "backend/cpu/simd/parts.h"
#include "backend/cpu/simd/stream.h"
#include "physics/registry.h"

namespace brisk::cpu::BRISK_ISA {
namespace {

template <class Real, class Form>
BRISK_KERNEL void evaluate(const FormulaJob<Real>& job) {
    const Table<StreamPack<Real>> splines(job.spline_pieces);
    for_each_pack(job, [&](std::size_t index, const auto& r, const auto& /*so_far*/) {
        return evaluate_form<Form>(r, parameters_at<Form>(job.parameters, index), splines);
    });
}

template <class Real, class Modifier>
BRISK_KERNEL void modify(const FormulaJob<Real>& job) {
    for_each_pack(job, [&](std::size_t index, const auto& r, const auto& term) {
        return Modifier::apply(term, r, parameters_at<Modifier>(job.parameters, index));
    });
}

template <class Real, bool Screened>
BRISK_KERNEL void scale(const FormulaJob<Real>& job) {
    for_each_pack(job, [&](std::size_t index, const auto& r, const auto& term) {
        return scale_special<Screened>(term, r, load(job.parameters[0], index));
    });
}

template <class Real>
BRISK_KERNEL void look_up(std::size_t count, const Real* rows, const Quad<Real>* entries, Real* streams,
                          std::size_t stride) {
    using P = StreamPack<Real>;
    const Table<P> table(entries);
    for (std::size_t index = 0; index < count; index += P::size) {
        const Cubic<P> row = table.piece(P::load(rows + index));
        row.c0.store(streams + index);
        row.c1.store(streams + stride + index);
        row.c2.store(streams + 2 * stride + index);
        row.c3.store(streams + 3 * stride + index);
    }
}

template <class Real>
using ShortColumn = Pack<Real, 2 * register_lanes<Real>>;

template <class Real>
BRISK_KERNEL void pick(std::size_t count, const Real* rows, const Real* entries, Real* stream) {
    using P = Pack<Real, register_lanes<Real>>;
    using Whole = Pack<hwy::MakeSigned<Real>, P::size>;
    const auto column = ShortColumn<Real>::load(entries);
    for (std::size_t index = 0; index < count; index += StreamPack<Real>::size) {
        BRISK_UNROLL
        for (std::size_t at = index; at < index + StreamPack<Real>::size; at += P::size) {
            const P row = P::load(rows + at);
            const auto lanes = hn::IndicesFromVec(P::tag, (small_integer(row) & Whole::broadcast(P::size - 1)).part[0]);
            const auto from = [&](int part) {
                return generate<P>([&](std::size_t) { return hn::TableLookupLanes(column.part[part], lanes); });
            };
            select(row < double{P::size}, from(0), from(1)).store(stream + at);
        }
    }
}

template <class Real>
BRISK_KERNEL double accumulate(std::size_t count, const Real* squared_distances, Operand<Real> squared_cutoff,
                               Operand<Real> weight, const Real* values, Operand<Real> so_far, Real* totals) {
    using P = StreamPack<Real>;
    P sum = 0.0;
    for (std::size_t index = 0; index < count; index += P::size) {
        const auto in_range = P::load(squared_distances + index) < load(squared_cutoff, index);
        const P added = zero_unless(in_range, load(weight, index) * P::load(values + index));
        (load(so_far, index) + added).store(totals + index);
        sum += added;
    }
    return sum_of_lanes(convert<double>(sum));
}

template <class Real, class Variant>
struct Registry;

template <class Real, class... Formulas>
struct Registry<Real, std::variant<Formulas...>> {
    using Kernel = typename StreamKernels<Real>::Formula;

    static const Kernel* as_forms() {
        static constexpr Kernel kernels[] = {evaluate<Real, Formulas>...};
        return kernels;
    }
    static const Kernel* as_modifiers() {
        static constexpr Kernel kernels[] = {modify<Real, Formulas>...};
        return kernels;
    }
};

}  // namespace

template <class Real>
StreamKernels<Real> stream_kernels() {
    return {Registry<Real, PairForm>::as_forms(),
            Registry<Real, PairModifier>::as_modifiers(),
            scale<Real, false>,
            scale<Real, true>,
            look_up<Real>,
            pick<Real>,
            ShortColumn<Real>::size,
            accumulate<Real>};
}

template StreamKernels<float> stream_kernels();
template StreamKernels<double> stream_kernels();

}  // namespace brisk::cpu::BRISK_ISA

#include "model/pair_layer_builder.h"

#include <algorithm>

#include "base/error.h"
#include "model/form_curve.h"

namespace brisk {
namespace {

template <class Variant>
std::size_t column_count(const Variant& formula) {
    return std::visit([]<class Formula>(Formula) { return parameter_count<Formula>; }, formula);
}

}  // namespace

PairLayerBuilder::PairLayerBuilder(int type_count, PairForm form, std::optional<PairModifier> modifier,
                                   std::span<const Cubic<double>> spline_pieces)
    : type_count_(type_count),
      form_(form),
      modifier_(modifier),
      spline_pieces_(spline_pieces),
      parameters_(square(type_count_)),
      modifier_parameters_(square(type_count_)),
      cutoffs_(square(type_count_)) {}

void PairLayerBuilder::set(int type_i, int type_j, std::span<const double> parameters, const Range& range) {
    if (range.cutoff <= 0) {
        return;
    }
    const std::array rows{type_i * type_count_ + type_j, type_j * type_count_ + type_i};
    for (const std::size_t row : rows) {
        parameters_.set(row, parameters);
        cutoffs_[row] = range.cutoff;
    }
    if (modifier_) {
        std::visit(
            [&](const auto& modifier) {
                const auto values = flatten(modifier.prepare(FormCurve(form_, parameters, spline_pieces_), range));
                if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); })) {
                    throw Error("a pair energy is not finite at its cut-off or inner cut-off");
                }
                for (const std::size_t row : rows) {
                    modifier_parameters_.set(row, values);
                }
            },
            *modifier_);
    }
}

PairLayer PairLayerBuilder::finish() && {
    return {.form = form_,
            .parameters = std::move(parameters_).finish(column_count(form_)),
            .modifier = modifier_,
            .modifier_parameters = std::move(modifier_parameters_).finish(modifier_ ? column_count(*modifier_) : 0),
            .cutoff = collapse(std::move(cutoffs_))};
}

PairLayer uniform_layer(PairForm form, std::span<const double> parameters, const Range& range,
                        std::optional<PairModifier> modifier) {
    PairLayerBuilder builder(1, form, modifier);
    builder.set(0, 0, parameters, range);
    return std::move(builder).finish();
}

}  // namespace brisk

#pragma once

#include <optional>
#include <span>
#include <vector>

#include "model/column_builder.h"
#include "physics/spline.h"

namespace brisk {

/// Makes a PairLayer from the form's parameters for each pair of types. Pairs that are not set do not interact.
class PairLayerBuilder {
public:
    /// `spline_pieces` is only needed to put a modifier on a tabulated form.
    PairLayerBuilder(int type_count, PairForm form, std::optional<PairModifier> modifier = std::nullopt,
                     std::span<const Cubic<double>> spline_pieces = {});

    /// Sets both (i, j) and (j, i), once. `parameters` is `flatten(Form::prepare(...))`.
    void set(int type_i, int type_j, std::span<const double> parameters, const Range& range);

    PairLayer finish() &&;

private:
    std::size_t type_count_;
    PairForm form_;
    std::optional<PairModifier> modifier_;
    std::span<const Cubic<double>> spline_pieces_;
    ColumnBuilder parameters_;
    ColumnBuilder modifier_parameters_;
    std::vector<double> cutoffs_;
};

/// A layer that is the same for all types.
PairLayer uniform_layer(PairForm form, std::span<const double> parameters, const Range& range,
                        std::optional<PairModifier> modifier = std::nullopt);

}  // namespace brisk

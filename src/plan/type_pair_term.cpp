#include "plan/type_pair_term.h"

namespace brisk {
namespace {

struct TypePairSource {
    const ForceField& force_field;
    std::size_t type_pair;

    double load(const PairColumn& column) const { return column[type_pair]; }
    Cubic<double> piece(double index) const { return force_field.spline_pieces[static_cast<std::size_t>(index)]; }
};

}  // namespace

PairTerm<double> type_pair_term(const ForceField& force_field, const PairLayer& layer, std::size_t type_pair,
                                double distance) {
    return evaluate_layer(layer, Distance<double>::from_squared(square(distance)),
                          TypePairSource{force_field, type_pair});
}

}  // namespace brisk

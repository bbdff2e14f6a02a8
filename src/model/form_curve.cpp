#include "model/form_curve.h"

#include "physics/dual.h"

namespace brisk {
namespace {

struct DualTables {
    std::span<const Cubic<double>> pieces;

    Cubic<Dual> piece(Dual index) const {
        const Cubic<double>& c = pieces[static_cast<std::size_t>(index.value)];
        return {c.c0, c.c1, c.c2, c.c3};
    }
};

}  // namespace

CurvePoint FormCurve::operator()(double distance) const {
    const Dual length(distance, 1);
    const Dual inverse = 1.0 / length;
    const Distance<Dual> r{square(length), length, inverse, square(inverse)};
    const auto load = [&](std::size_t index) { return Dual(parameters_[index]); };
    const PairTerm<Dual> term = std::visit(
        [&]<class Form>(Form) {
            return evaluate_form<Form>(r, load_parameters<Form, Dual>(load), DualTables{spline_pieces_});
        },
        form_);
    const Dual force = term.force_over_r * length;
    return {term.energy.value, force.value, force.slope};
}

}  // namespace brisk

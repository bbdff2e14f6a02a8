#include "support/potentials.h"

#include "model/pair_layer_builder.h"
#include "model/tables.h"

namespace brisk::test {

namespace {

/// What differs from one pair of types to the next.
struct Variation {
    double scale;  ///< About one.
    Range range;
    SplinePieces& pieces;
};

template <class Form, class Prepare>
Potential row(std::string name, Prepare prepare, std::optional<PairModifier> modifier = {},
              bool force_is_gradient = true) {
    const auto add_to = [=](ForceField& force_field) {
        PairLayerBuilder builder(2, Form{}, modifier);
        for (const auto& [i, j] : {std::pair{0, 0}, {0, 1}, {1, 1}}) {
            const Variation variation{
                1 - 0.04 * (i + j), {.cutoff = 2.4 - 0.15 * (i + j), .inner = 1.6}, force_field.spline_pieces};
            const typename Form::template Parameters<double> parameters{prepare(variation)};
            builder.set(i, j, flatten(parameters), variation.range);
        }
        PairLayer& layer = force_field.pair_layers.emplace_back(std::move(builder).finish());
        layer.special_scale = CoulombForm<Form> ? std::array{0.0, 0.3, 0.8} : std::array{0.0, 1.0, 0.5};
        layer.has_self_energy = ScreenedForm<Form>;
    };
    return {std::move(name), add_to, force_is_gradient};
}

Potential with_tail(Potential potential) {
    potential.name += "WithTail";
    potential.add_to = [plain = potential.add_to](ForceField& force_field) {
        plain(force_field);
        force_field.pair_layers.back().has_tail_correction = true;
    };
    return potential;
}

template <class Function>
double tabulate(SplinePieces& pieces, const EmbeddedAtom::Grid<double>& grid, double start, Function function) {
    std::vector<double> values;
    for (int k = 0; k <= grid.piece_count; ++k) {
        values.push_back(function(start + k / grid.inverse_spacing));
    }
    return append_samples(pieces, values);
}

/// E = 10 scale exp(-r^2), from r = 0.5.
Tabulated::Parameters<double> gaussian_table(const Variation& v) {
    const auto grid = grid_of_samples(601, 0.01);
    const double first = tabulate(v.pieces, grid, 0.25, [&](double r2) { return 20 * v.scale * std::exp(-r2); });
    tabulate(v.pieces, grid, 0.25, [&](double r2) { return 10 * v.scale * std::exp(-r2); });
    return {{first, grid.piece_count, 0.25, grid.inverse_spacing}};
}

/// The series of a Gaussian, cut short.
template <int Degree>
typename PolynomialCoulomb<Degree>::template Parameters<double> near_field(const Variation& v) {
    typename PolynomialCoulomb<Degree>::template Parameters<double> parameters{{-0.3 * v.scale}, -1};
    for (int power = 1; power <= Degree; ++power) {
        parameters.force[power] = -0.3 * parameters.force[power - 1] / power;
    }
    return parameters;
}

template <class Form, class Pair, class Triplet>
void add_three_body(ForceField& force_field, double cutoff, Pair pair, Triplet triplet) {
    ColumnBuilder pairs(4);
    ColumnBuilder triplets(8);
    for (int row = 0; row < 8; ++row) {
        pairs.set(row / 2, flatten(PairParameters<Form, double>(pair(1 - 0.02 * (row >> 1)))));
        triplets.set(row, flatten(TripletParameters<Form, double>(triplet(1 - 0.01 * row))));
    }
    force_field.three_body_layers.push_back(
        {.form = Form{},
         .cutoff = {{cutoff, 0.98 * cutoff, 0.96 * cutoff, 0.94 * cutoff}},
         .pair_parameters = std::move(pairs).finish(parameter_count<typename Form::Pair>),
         .element_count = 2,
         .elements = {0, 1},
         .triplet_parameters = std::move(triplets).finish(parameter_count<typename Form::Triplet>)});
}

void add_stillinger_weber(ForceField& force_field) {
    using Form = StillingerWeber;
    add_three_body<Form>(
        force_field, 1.8, [](double s) { return PairParameters<Form, double>{7, 0.6, 4.2, 0.3, s, 1.8 * s, 1.2 * s}; },
        [](double s) {
            return TripletParameters<Form, double>{21 * s, -s / 3};
        });
}

void add_tersoff(ForceField& force_field) {
    add_three_body<Tersoff>(
        force_field, 1.75,
        [](double s) {
            return PairParameters<Tersoff, double>{
                Tersoff::prepare_taper(1.5 * s, 0.25 * s), 900, 5.5, 150, 3.4, 0.1, s < 0.97 ? 12 : 0.8};
        },
        [](double s) {
            return TripletParameters<Tersoff, double>{
                Tersoff::prepare_taper(1.4 * s, 0.2), 0.5, 4 * s, 2, -0.4, s < 0.975 ? 1.5 : 0, s < 0.975 ? 0 : 3.0};
        });
}

}  // namespace

std::vector<Potential> pair_potentials() {
    const auto lennard_jones = [](Variation v) { return LennardJones::prepare(v.scale, v.scale); };
    const auto born = [](Variation v) { return BornMayer::prepare(2, 0.15, v.scale, 3, 1); };
    const auto morse = [](Variation v) { return Morse::Parameters<double>{1, 3, 1.1 * v.scale, 0.2}; };
    const auto coulomb = [](Variation v) { return v.scale; };
    const auto ewald = [](Variation v) { return Ewald::prepare(1.3 * v.scale); };
    return {
        with_tail(row<LennardJones>("LennardJones", lennard_jones)),
        with_tail(row<BornMayer>("BornMayer", born)),
        row<ExpandedLennardJones>("Expanded",
                                  [](Variation v) { return ExpandedLennardJones::prepare(1, 0.8, 0.2 * v.scale); }),
        row<EwaldDispersion>("EwaldDispersion",
                             [](Variation v) {
                                 return EwaldDispersion::Parameters<double>{4 * v.scale, 1.7};
                             }),
        with_tail(row<Mie>("Mie", [](Variation v) { return Mie::prepare(1, 1, 11.5 * v.scale, 5.5); })),
        row<Morse>("Morse", morse),
        row<NineSix>("NineSix", [](Variation v) { return NineSix::prepare(2, v.scale); }),
        row<SoftCosine>("SoftCosine", [](Variation v) { return SoftCosine::prepare(5, v.range); }),
        row<SteinbachLennardJones>(
            "Steinbach", [](Variation v) { return SteinbachLennardJones::prepare(1, v.scale, v.range); }, {}, false),
        row<Tabulated>("Tabulated", gaussian_table),
        row<WholePowerMie>(
            "WholePowerMie",
            [](Variation v) {
                return WholePowerMie::prepare(1, 1, v.scale < 1 ? 12 : 9, v.scale < 0.95 ? 4 : v.scale < 1 ? 5 : 6);
            }),
        row<Yukawa>("Yukawa", [](Variation v) { return Yukawa::prepare(1.5, 20 * v.scale); }),
        row<Zbl>(
            "Zbl", [](Variation v) { return Zbl::prepare(14, 6 * v.scale, 14.4, 0.7); }, ForceSwitch{}),

        row<Coulomb>("Coulomb", coulomb),
        row<Debye>("Debye", coulomb),
        row<DistanceDielectric>("DistanceDielectric", coulomb, CharmmSwitch{}),
        row<Ewald>("Ewald", [](Variation v) { return Ewald::prepare(2 * v.scale); }),
        row<Ewald>("DampedShiftedForce", ewald, ShiftedForce{}),
        row<Ewald>("Wolf", ewald, ShiftedForce{.force_is_gradient = false}, false),
        row<PolynomialCoulomb<4>>("PolynomialOfDegree4", near_field<4>),
        row<PolynomialCoulomb<5>>("PolynomialOfDegree5", near_field<5>),
        row<PolynomialCoulomb<8>>("PolynomialOfDegree8", near_field<8>),
        row<ReactionField>("ReactionField", [](Variation v) { return ReactionField::prepare(1.0 / 78, v.range); }),
        row<TabulatedCoulomb>("TabulatedEwald",
                              [](Variation v) { return tabulate_ewald(v.pieces, 1.3, v.range.cutoff); }),

        row<LennardJones>("PotentialShift", lennard_jones, PotentialShift{}),
        row<Morse>("ShiftedForce", morse, ShiftedForce{}),
        row<Morse>("ShiftedForcePart", morse, ShiftedForcePart{}, false),
        row<Coulomb>("ForceSwitch", coulomb, ForceSwitch{}),
        row<BornMayer>("PotentialSwitch", born, PotentialSwitch{}),
        row<LennardJones>("CharmmSwitch", lennard_jones, CharmmSwitch{}),
        row<LennardJones>("CubicEnding", lennard_jones, CubicEnding{.zero_energy_at_cutoff = true}),
    };
}

std::vector<Potential> many_body_potentials() {
    return {
        {"Metal", [](ForceField& force_field) { add_metal(force_field, false); }},
        {"Alloy", [](ForceField& force_field) { add_metal(force_field, true); }},
        {"StillingerWeber", add_stillinger_weber},
        {"Tersoff", add_tersoff},
    };
}

Sample bare_mixture(const Vec3i& cells) {
    Sample sample = warm_fluid(cells, 7);
    tilt(sample, 0.4, -0.3, 0.2);
    diversify(sample, 2, 8);
    link_chains(sample, 6);
    sample.system.force_field.pair_layers.clear();
    return sample;
}

void add_metal(ForceField& force_field, bool is_alloy) {
    constexpr double cutoff = 2;
    EmbeddingLayer layer{.cutoff = {{cutoff}},
                         .radial_grid = grid_of_samples(501, cutoff / 500),
                         .density_grid = grid_of_samples(401, 0.05)};
    SplinePieces& pieces = force_field.spline_pieces;
    for (int row = 0; row < (is_alloy ? 4 : 1); ++row) {
        const int i = row / 2;
        const int j = row % 2;
        layer.density_at_i.values.push_back(
            tabulate(pieces, layer.radial_grid, 0, [&](double r) { return (1 + 0.1 * row) * cube(cutoff - r); }));
        layer.r_phi.values.push_back(
            tabulate(pieces, layer.radial_grid, 0, [&](double r) { return (2 + i + j) * std::pow(cutoff - r, 6); }));
        layer.embedding.values.push_back(
            tabulate(pieces, layer.density_grid, 0, [&](double rho) { return -(2 + i) * std::sqrt(rho + 1); }));
    }
    layer.density_at_j = layer.density_at_i;
    if (is_alloy) {
        std::swap(layer.density_at_j.values[1], layer.density_at_j.values[2]);
    }
    force_field.embedding_layers.push_back(std::move(layer));
}

}  // namespace brisk::test

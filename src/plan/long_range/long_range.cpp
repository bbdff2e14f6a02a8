#include "plan/long_range/long_range.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "model/pair_layer_builder.h"
#include "physics/bonded/registry.h"
#include "plan/long_range/choice.h"
#include "plan/long_range/excluded_terms.h"
#include "plan/long_range/mesh_growth.h"

namespace brisk {
namespace {

using namespace long_range;

void check(const StatedEwald& stated, const Box& box) {
    constexpr double most_points = 1 << 30;
    if (box.periodic != std::array{true, true, true}) {
        throw Error("a long-range sum needs a box that is periodic along all three edges");
    }
    if (!(stated.cutoff > 0)) {
        throw Error("a long-range sum needs a cut-off above zero");
    }
    if (!(stated.tolerance > 0 && stated.tolerance < 1)) {
        throw Error(
            fmt::format("the tolerance of a long-range sum is {}, but must lie between 0 and 1", stated.tolerance));
    }
    if (stated.order < 3 || stated.order > widest_support) {
        throw Error(fmt::format("the order of a mesh is {}, but must be from 3 to {}", stated.order, widest_support));
    }
    const Vec3i& n = stated.size;
    if (std::min({n.x, n.y, n.z}) < 1 || 1.0 * n.x * n.y * n.z > most_points) {
        throw Error(
            fmt::format("a mesh of {} x {} x {} points is not possible: it must have from 1 to 2^30", n.x, n.y, n.z));
    }
}

Vec3i usable_size(const StatedEwald& stated) {
    const auto along = [&](int axis) { return smooth_size(std::max(stated.size[axis], stated.order)); };
    return {along(0), along(1), along(2)};
}

std::optional<PairModifier> shift_if(bool shifts_potential) {
    return shifts_potential ? std::optional<PairModifier>(PotentialShift{}) : std::nullopt;
}

PairLayer& add_layer(System& system, PairLayer layer) {
    layer.omits_special_pairs = true;
    return system.force_field.pair_layers.emplace_back(std::move(layer));
}

template <class Form>
void add_smooth_terms(System& system, const Splitting& splitting,
                      const std::function<double(std::size_t, std::size_t)>& strength) {
    if (system.special_pairs.empty()) {
        return;
    }
    std::vector<Cubic<double>>& pieces = system.force_field.spline_pieces;
    const auto first = static_cast<double>(pieces.size());
    const auto count = static_cast<double>(splitting.smooth_term.size());
    pieces.insert(pieces.end(), splitting.smooth_term.begin(), splitting.smooth_term.end());
    add_excluded_terms(system, form_index<ListedForm, Form>, strength, [&](double of_pair) {
        const auto row = flatten(SmoothTerm<double>{of_pair, first, count, splitting.inverse_spacing});
        return Vector(row.begin(), row.end());
    });
}

template <int Degree>
PairLayer polynomial_layer(const PolynomialField& field) {
    const Vector smooth_term = field.smooth_term();
    typename PolynomialCoulomb<Degree>::template Parameters<double> parameters{.at_zero = smooth_term[0]};
    for (int power = 0; power <= Degree; ++power) {
        parameters.force[power] = -2 * (power + 1) * smooth_term.at(power + 1);
    }
    return uniform_layer(PolynomialCoulomb<Degree>{}, flatten(parameters), {field.cutoff});
}

PairLayer near_field_layer(const PolynomialField& field) {
    return field.degree() == 4   ? polynomial_layer<4>(field)
           : field.degree() == 5 ? polynomial_layer<5>(field)
                                 : polynomial_layer<8>(field);
}

/// The middle of the widest layer along z that holds no charge, as a fraction of the box.
double find_slab_gap(const State& state, std::span<const double> strengths, double cutoff) {
    constexpr int bin_count = 4096;
    std::vector<bool> is_taken(bin_count);
    for (std::size_t atom = 0; atom < strengths.size(); ++atom) {
        const double fraction = state.box.to_fractional(state.positions[atom]).z;
        if (strengths[atom] != 0) {
            is_taken[static_cast<std::size_t>((fraction - std::floor(fraction)) * bin_count) % bin_count] = true;
        }
    }
    int widest = 0;
    int end = 0;
    for (int bin = 0, width = 0; bin < 2 * bin_count; ++bin) {
        width = is_taken[bin % bin_count] ? 0 : width + 1;
        if (width > widest) {
            widest = width;
            end = bin + 1;
        }
    }
    if (widest * state.box.lengths.z / bin_count < cutoff) {
        throw Error(
            "the slab correction needs a layer of vacuum along z, but none is as wide as the cut-off; make the box "
            "about three times as high as the slab");
    }
    return std::fmod((end - widest / 2.0) / bin_count, 1.0);
}

/// The meshes' C6 for each pair of the types that are in use.
Columns dispersion_matrix(const System& system, const DispersionSum& sum) {
    const std::size_t type_count = system.force_field.type_count;
    Vector roots(type_count);
    for (const std::int32_t type : system.types) {
        if (sum.c6.at(type) < 0) {
            throw Error("a long-range dispersion sum needs C6 coefficients that are not negative");
        }
        roots[type] = std::sqrt(sum.c6[type]);
    }
    Columns matrix(type_count, Vector(type_count));
    for (std::size_t i = 0; i < type_count; ++i) {
        for (std::size_t j = 0; j < type_count; ++j) {
            matrix[i][j] = roots[i] * roots[j];
            if (matrix[i][j] != 0 && !sum.diameters.empty() && sum.diameters[i] * sum.diameters[j] > 0) {
                matrix[i][j] *=
                    cube(square(sum.diameters[i] + sum.diameters[j]) / (4 * sum.diameters[i] * sum.diameters[j]));
            }
        }
    }
    return matrix;
}

}  // namespace

LongRangeChoice add_coulomb_sum(System& system, const State& state, const CoulombSum& sum) {
    const StatedEwald& stated = sum.stated;
    const bool is_open = sum.is_slab && !state.box.periodic[2];
    const Box cell = is_open ? Mesh{.height_factor = sum.height_factor}.cell(state.box) : state.box;
    check(stated, cell);
    Vector strengths(system.charges.size());
    add_multiple(strengths, std::sqrt(system.force_field.coulomb_constant), system.charges);
    if (inner_product(strengths, strengths) == 0) {
        return {"no charges"};
    }
    std::optional<double> slab_gap;
    if (sum.is_slab) {
        slab_gap = is_open ? (1 + 1 / sum.height_factor) / 2 : find_slab_gap(state, strengths, stated.cutoff);
    }

    const bool may_choose = !sum.is_mesh_only && (sum.wish == SplittingWish::prolate ||
                                                  (sum.wish == SplittingWish::automatic && !sum.parts_matter));
    auto prolate = may_choose ? sum.earlier : nullptr;
    if (may_choose && !prolate) {
        if (auto found = choose_prolate(system, {.box = cell, .positions = state.positions}, strengths, sum)) {
            prolate = std::make_shared<const ProlateChoice>(std::move(*found));
        }
    }
    LongRangeChoice choice{"Gaussian splitting", stated.cutoff, usable_size(stated), stated.order, 1};
    const double beta = coulomb_beta(stated.cutoff, stated.tolerance);
    if (prolate) {
        choice = {fmt::format("prolate splitting of degree {}", prolate->field.degree()),
                  prolate->field.cutoff,
                  prolate->size,
                  prolate->window.shape.support,
                  1,
                  prolate->errors,
                  prolate};
    }
    const Splitting splitting =
        prolate ? polynomial_coulomb(prolate->field, longest_wave_vector(cell, choice.size)) : gaussian_coulomb(beta);
    if (!sum.is_mesh_only) {
        add_layer(system, prolate ? near_field_layer(prolate->field)
                                  : uniform_layer(Ewald{}, flatten(Ewald::prepare(beta)), {stated.cutoff},
                                                  shift_if(stated.shifts_potential)));
        add_smooth_terms<ExcludedCoulomb>(system, splitting,
                                          [&](std::size_t i, std::size_t j) { return strengths[i] * strengths[j]; });
    }
    const Window window = prolate ? prolate->window : b_spline_window(stated.order);
    Mesh& mesh = system.meshes.emplace_back(make_mesh(splitting, window, choice.size, std::move(strengths)));
    note_spacing(state.box, mesh);
    mesh.slab_gap = slab_gap;
    mesh.height_factor = is_open ? sum.height_factor : 1;
    mesh.net_energy_times_volume /= mesh.height_factor;
    return choice;
}

LongRangeChoice add_dispersion_sum(System& system, const State& state, const DispersionSum& sum) {
    const StatedEwald& stated = sum.stated;
    check(stated, state.box);
    const Columns c6 = dispersion_matrix(system, sum);
    // Each eigenvector is a set of strengths with a mesh of its own: one for the geometric rule, and at most seven.
    const std::vector<EigenPair> modes = leading_eigenpairs(c6, 1e-3 * stated.tolerance);
    if (modes.empty()) {
        return {"no dispersion"};
    }
    const double beta = dispersion_beta(stated.cutoff, stated.tolerance);
    const int type_count = system.force_field.type_count;
    PairLayerBuilder builder(type_count, EwaldDispersion{}, shift_if(stated.shifts_potential));
    for (int i = 0; i < type_count; ++i) {
        for (int j = i; j < type_count; ++j) {
            if (c6[i][j] != 0) {
                builder.set(i, j, flatten(EwaldDispersion::Parameters<double>{c6[i][j], square(beta)}),
                            {stated.cutoff});
            }
        }
    }
    add_layer(system, std::move(builder).finish());
    add_smooth_terms<ExcludedDispersion>(system, gaussian_dispersion(beta, 1), [&](std::size_t i, std::size_t j) {
        return c6[system.types[i]][system.types[j]];
    });

    const Window window{b_spline_window(stated.order).shape, !sum.may_improve};
    for (const EigenPair& mode : modes) {
        Vector strengths;
        for (const std::int32_t type : system.types) {
            strengths.push_back(c6[type][type] == 0 ? 0 : std::sqrt(std::abs(mode.value)) * mode.vector[type]);
        }
        system.meshes.push_back(make_mesh(gaussian_dispersion(beta, std::copysign(1.0, mode.value)), window,
                                          usable_size(stated), std::move(strengths)));
        note_spacing(state.box, system.meshes.back());
    }
    return {"Gaussian splitting", stated.cutoff, usable_size(stated), stated.order, static_cast<int>(modes.size())};
}

void add_reaction_field(System& system, const ReactionFieldSum& sum) {
    if (std::ranges::all_of(system.charges, [](double charge) { return charge == 0; })) {
        return;
    }
    if (!(sum.cutoff > 0)) {
        throw Error("the Coulomb cut-off must be above zero");
    }
    ReactionField::Parameters<double> field = ReactionField::prepare(sum.inside_over_outside, {sum.cutoff});
    field.c = sum.shifts_potential ? field.c : 0;
    add_layer(system, uniform_layer(ReactionField{}, flatten(field), {sum.cutoff})).has_self_energy = true;
    if (field.c == 0 && field.twice_k == 0) {
        return;
    }
    add_excluded_terms(
        system, form_index<ListedForm, ExcludedReactionField>,
        [&](std::size_t i, std::size_t j) {
            return system.force_field.coulomb_constant * system.charges[i] * system.charges[j];
        },
        [&](double strength) {
            return Vector{strength * field.twice_k, strength * field.c, square(sum.cutoff)};
        });
}

std::string LongRangeChoice::describe() const {
    if (mesh_count == 0) {
        return method;
    }
    const std::string meshes = mesh_count == 1 ? "mesh" : fmt::format("{} meshes", mesh_count);
    const std::string accuracy = errors ? fmt::format("RMS force error {:.3g}, against {:.3g} with the stated settings",
                                                      errors->chosen, errors->stated)
                                        : "at least as accurate as the stated settings";
    return fmt::format("{}, cut-off {:.4g}, {} of {} x {} x {}, support {}; {}", method, cutoff, meshes, size.x, size.y,
                       size.z, support, accuracy);
}

}  // namespace brisk

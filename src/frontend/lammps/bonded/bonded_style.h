#pragma once

// To add a style: add a row to its kind's table in bond_angle_styles.cpp or torsion_styles.cpp. The row names the
// coefficients, and says which listed forms they stand for.

#include <numbers>
#include <span>
#include <string_view>
#include <vector>

#include "frontend/lammps/state/topology.h"
#include "frontend/lammps/state/units.h"
#include "model/column_builder.h"
#include "physics/bonded/registry.h"

namespace brisk::lammps {

constexpr double degree = std::numbers::pi / 180;

/// What each term of one type becomes.
struct Recipe {
    struct Piece {
        std::size_t form;
        std::vector<int> slots;  ///< Which of the term's atoms the form gets, in order.
        std::vector<double> parameters;
    };
    /// A force between the term's outer atoms, whose coefficients come from the pair style.
    enum class EndPair { none, charmm, shifted_charmm, spica };

    template <class Form>
    void add_on(std::vector<int> slots, const typename Form::template Parameters<double>& parameters) {
        const auto numbers = flatten(parameters);
        slots.resize(Form::atom_count);
        pieces.push_back({form_index<ListedForm, Form>, std::move(slots), {numbers.begin(), numbers.end()}});
    }

    template <class Form, class... Arguments>
    void add(const Arguments&... arguments) {
        add_on<Form>({0, 1, 2, 3}, Form::prepare(arguments...));
    }

    const Units& units;
    std::vector<Piece> pieces;
    EndPair end_pair = EndPair::none;
    double end_pair_weight = 1;
};

/// A coefficient. One named r0 or theta0 is the rest value.
struct BondedParameter {
    enum Kind { real, positive, whole, sign, fraction, optional };

    BondedParameter(const char* its_name, Kind its_kind = real) : name(its_name), kind(its_kind) {}

    std::string_view name;
    Kind kind;
};

/// Further coefficients, which have a keyword in scripts and a section in data files.
struct CrossTerm {
    std::string_view keyword, title;
    std::vector<BondedParameter> parameters;
};

/// The style's own coefficients, then those of its cross terms.
using BondedValues = std::span<const double>;

struct BondedStyle {
    std::string_view name;
    std::vector<BondedParameter> parameters;
    void (*prepare)(BondedValues values, Recipe& recipe);
    std::vector<CrossTerm> cross_terms{};
    bool is_series = false;  ///< The first coefficient says how often the others come.
};

std::vector<BondedStyle> bond_styles();
std::vector<BondedStyle> angle_styles();
std::vector<BondedStyle> dihedral_styles();
std::vector<BondedStyle> improper_styles();

/// All but none, zero and hybrid.
const std::vector<BondedStyle>& styles_of(const BondedTerms& terms);
/// Null for those three.
const BondedStyle* find_style(const BondedTerms& terms, std::string_view name);

}  // namespace brisk::lammps

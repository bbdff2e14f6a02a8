#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "frontend/lammps/pair/type_pairs.h"

namespace brisk {
struct ForceField;
}

namespace brisk::lammps {

enum class MixingRule { geometric, arithmetic, sixth_power };

/// What pair_modify sets.
struct PairOptions {
    MixingRule mixing = MixingRule::geometric;
    bool shifts = false;
    bool corrects_tail = false;
    bool tabulates_ewald = false;
    bool is_computed = true;
    /// In place of the weights of special_bonds.
    std::optional<std::array<double, 3>> special_van_der_waals, special_coulomb;
};

/// What a style needs to add itself to a force field.
struct PairContext {
    const World& world;
    double ewald_beta;
    bool omits_ewald;  ///< The long-range sum brings its own near field.
    SpecialWeights special;
    /// Whether the style is in charge of a pair of types.
    std::function<bool(int, int)> serves;

    /// Visits those with i <= j.
    template <class Visit>
    void for_each_pair(const Visit& visit) const {
        TypeBlock::all(world.type_count()).for_each([&](int i, int j) {
            if (serves(i, j)) {
                visit(i, j);
            }
        });
    }
};

/// What an analytic style has for one pair of types.
struct AnalyticPair {
    std::string_view van_der_waals, coulomb;  ///< The halves of the style's name; one may be empty.
    std::array<double, 8> values;
    double inner_cutoff, cutoff, coulomb_cutoff;
};

class WaterModel;

/// A pair style that stands alone or is part of a hybrid.
class PairStyle {
public:
    virtual ~PairStyle() = default;

    /// Takes its arguments from pair_style, and leaves the words of the next sub-style.
    virtual void set_arguments(Words& /*words*/) {}
    virtual void set_coefficients(Words& words, World& world, const TypeBlock& block) = 0;

    /// Whether pair_coeff has given this pair.
    virtual bool has(int i, int j) const = 0;
    /// Whether it can derive a pair from the two like pairs.
    virtual bool mixes() const { return false; }
    /// Whether one pair_coeff, which maps types to elements, replaces all before it.
    virtual bool maps_elements() const { return false; }

    virtual void build(const PairContext& context, ForceField& force_field) const = 0;

    /// What follows the types on a data file's line; nothing if the style is not kept in data files.
    virtual std::optional<std::string> data_words(int /*i*/, int /*j*/, bool /*with_cutoffs*/) const { return {}; }
    /// Whether a pair that it has differs from what the like pairs' coefficients and the style's cut-offs imply.
    virtual bool is_exception(int /*i*/, int /*j*/) const { return false; }

    virtual std::optional<AnalyticPair> analytic_pair(int /*i*/, int /*j*/) const { return {}; }
    /// Lets `visit` change one coefficient of each pair that pair_coeff has given. False if there is no such name.
    virtual bool visit_coefficients(std::string_view /*name*/, const TypeBlock& /*block*/,
                                    const std::function<void(double&)>& /*visit*/) {
        return false;
    }
    /// Set if it is the real-space part of an Ewald sum.
    virtual std::optional<double> ewald_cutoff() const { return {}; }
    virtual const WaterModel* water_model() const { return nullptr; }

    PairOptions options;
};

/// Whether the next word is meant as a number, rather than as a keyword or a sub-style.
bool number_follows(const Words& words);

/// All names that make_pair_style takes.
std::vector<std::string_view> single_style_names();
std::unique_ptr<PairStyle> make_pair_style(std::string_view name);

std::unique_ptr<PairStyle> make_table_style();
std::unique_ptr<PairStyle> make_eam_style();
std::unique_ptr<PairStyle> make_eam_alloy_style();
std::unique_ptr<PairStyle> make_eam_fs_style();
std::unique_ptr<PairStyle> make_stillinger_weber_style();
std::unique_ptr<PairStyle> make_tersoff_style();

}  // namespace brisk::lammps

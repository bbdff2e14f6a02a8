#include "frontend/lammps/pair/analytic_style.h"

#include <fmt/format.h>
#include <strings.h>

#include <algorithm>
#include <cmath>

#include "frontend/lammps/arguments.h"
#include "frontend/lammps/pair/mixing.h"
#include "frontend/lammps/pair/water_sites.h"
#include "model/force_field.h"
#include "model/pair_layer_builder.h"

namespace brisk::lammps {

namespace {

bool is_finite(std::span<const double> numbers) {
    return std::ranges::all_of(numbers, [](double number) { return std::isfinite(number); });
}

Range take_range(Words& words, bool has_inner_cutoff, std::string_view cutoff_name = "the cut-off") {
    const double inner = has_inner_cutoff ? words.non_negative("the inner cut-off") : 0;
    const double cutoff = words.non_negative(cutoff_name);
    if (inner > cutoff) {
        words.fail("the cut-off lies below the inner cut-off");
    }
    return {cutoff, inner};
}

/// A van der Waals form, a Coulomb form, or one of each.
class AnalyticStyle : public PairStyle {
public:
    AnalyticStyle(const VanDerWaalsStyle* van_der_waals, const CoulombStyle* coulomb)
        : van_der_waals_(van_der_waals), coulomb_(coulomb) {
        if (van_der_waals_ != nullptr) {
            kinds_ = van_der_waals_->coefficients;
            options.mixing = van_der_waals_->default_mixing;
        }
    }

    void set_arguments(Words& words) override {
        if (coulomb_ != nullptr && coulomb_->has_water_site) {
            water_model_.emplace(words);
        }
        if (coulomb_ != nullptr && !coulomb_->argument.empty()) {
            coulomb_argument_ = words.non_negative(coulomb_->argument);
        }
        for (std::size_t k = 0; k < kinds_.size(); ++k) {
            defaults_.values[k] = kinds_[k].mixing == Mixing::shared ? words.real(kinds_[k].name) : 0;
        }
        take_cutoffs(words);
        // Repeating pair_style keeps the coefficients, but not their cut-offs.
        for (Entry& entry : given_.entries()) {
            entry = with_coefficients(entry.values);
        }
    }

    void set_coefficients(Words& words, World& world, const TypeBlock& block) override {
        Entry entry = with_coefficients(take_coefficients(words));
        if (!words.done() && has_pair_cutoffs()) {
            entry.range = take_range(words, van_der_waals_ != nullptr && van_der_waals_->has_inner_cutoff);
            if (coulomb_ != nullptr && coulomb_->has_pair_cutoffs) {
                const bool has_own = van_der_waals_ != nullptr && !words.done();
                entry.coulomb_cutoff = has_own ? words.non_negative("the Coulomb cut-off") : entry.range.cutoff;
            }
        }
        if (!words.done()) {
            words.fail_at(words.position(), "there are too many values", usage());
        }
        if (Range range = entry.range;
            van_der_waals_ != nullptr && !is_finite(van_der_waals_->prepare({entry.values, range, world.units}))) {
            words.fail_line("these coefficients give no finite energy");
        }
        given_.set(block, entry);
    }

    bool has(int i, int j) const override { return given_.find(i, j) != nullptr; }
    bool mixes() const override { return std::ranges::count(kinds_, Mixing::none, &Coefficient::mixing) == 0; }

    void build(const PairContext& context, ForceField& force_field) const override {
        if (van_der_waals_ != nullptr) {
            add_van_der_waals(context, force_field);
        }
        if (coulomb_ != nullptr && !(coulomb_->is_ewald && context.omits_ewald)) {
            add_coulomb(context, force_field);
        }
    }

    std::optional<std::string> data_words(int i, int j, bool with_cutoffs) const override {
        const Entry entry = between(i, j);
        std::string text;
        for (std::size_t k = 0; k < kinds_.size(); ++k) {
            if (k == 0 && !van_der_waals_->variants.empty()) {
                text += fmt::format(" {}", van_der_waals_->variants[static_cast<std::size_t>(entry.values[k])]);
            } else if (kinds_[k].mixing != Mixing::shared) {
                text += fmt::format(" {}", entry.values[k]);
            }
        }
        if (with_cutoffs && has_pair_cutoffs()) {
            text += van_der_waals_ != nullptr && van_der_waals_->has_inner_cutoff
                        ? fmt::format(" {}", entry.range.inner)
                        : "";
            text += fmt::format(" {}", entry.range.cutoff);
            if (coulomb_ != nullptr && coulomb_->has_pair_cutoffs && entry.coulomb_cutoff != entry.range.cutoff) {
                text += fmt::format(" {}", entry.coulomb_cutoff);
            }
        }
        return text;
    }

    bool is_exception(int i, int j) const override {
        if (i != j && !(mixes() && has(i, i) && has(j, j))) {
            return true;
        }
        const Entry& entry = *given_.find(i, j);
        return entry != with_coefficients(i == j ? entry.values : mixed(i, j).values);
    }

    std::optional<AnalyticPair> analytic_pair(int i, int j) const override {
        const Entry entry = between(i, j);
        return AnalyticPair{van_der_waals_ != nullptr ? van_der_waals_->name : "",
                            coulomb_ != nullptr ? coulomb_->name : "",
                            entry.values,
                            entry.range.inner,
                            entry.range.cutoff,
                            entry.coulomb_cutoff};
    }

    bool visit_coefficients(std::string_view name, const TypeBlock& block,
                            const std::function<void(double&)>& visit) override {
        const auto kind = std::ranges::find_if(kinds_, [&](const Coefficient& other) {
            return other.mixing != Mixing::shared &&
                   strcasecmp(std::string(other.name).c_str(), std::string(name).c_str()) == 0;
        });
        if (kind == kinds_.end()) {
            return false;
        }
        block.for_each([&](int i, int j) {
            if (has(i, j)) {
                visit(given_.own(i, j).values[kind - kinds_.begin()]);
            }
        });
        return true;
    }

    std::optional<double> ewald_cutoff() const override {
        return coulomb_ != nullptr && coulomb_->is_ewald ? std::optional(coulomb_range_.cutoff) : std::nullopt;
    }

    const WaterModel* water_model() const override { return water_model_ ? &*water_model_ : nullptr; }

private:
    struct Entry {
        Coefficients values{};
        Range range{};
        double coulomb_cutoff = 0;

        bool operator==(const Entry&) const = default;
    };

    bool has_pair_cutoffs() const {
        if (van_der_waals_ == nullptr) {
            return coulomb_->has_pair_cutoffs;
        }
        return van_der_waals_->has_pair_cutoffs && (coulomb_ == nullptr || !coulomb_->has_inner_cutoff);
    }

    void take_cutoffs(Words& words) {
        const auto take = [&](const auto& part, std::string_view name) {
            const Range range = take_range(words, part.has_inner_cutoff, name);
            if (range.inner == range.cutoff && part.has_inner_cutoff && !has_pair_cutoffs()) {
                words.fail("the cut-off must lie beyond the inner cut-off");
            }
            return range;
        };
        defaults_.range =
            van_der_waals_ != nullptr ? take(*van_der_waals_, "the cut-off") : take(*coulomb_, "the cut-off");
        coulomb_range_ = defaults_.range;
        if (van_der_waals_ != nullptr && coulomb_ != nullptr &&
            (number_follows(words) || (coulomb_->has_inner_cutoff && !van_der_waals_->has_inner_cutoff))) {
            coulomb_range_ = take(*coulomb_, "the Coulomb cut-off");
        }
        defaults_.coulomb_cutoff = coulomb_range_.cutoff;
    }

    Entry with_coefficients(const Coefficients& values) const {
        Entry entry = defaults_;
        for (std::size_t k = 0; k < kinds_.size(); ++k) {
            entry.values[k] = kinds_[k].mixing == Mixing::shared ? entry.values[k] : values[k];
        }
        return entry;
    }

    Coefficients take_coefficients(Words& words) const {
        Coefficients values{};
        const std::size_t required = kinds_.empty() ? 0 : kinds_.size() - van_der_waals_->optional_count;
        for (std::size_t k = 0; k < kinds_.size(); ++k) {
            const Coefficient& kind = kinds_[k];
            if (kind.mixing == Mixing::shared) {
                continue;
            }
            if (words.done() && k == required) {
                std::copy_n(values.begin(), kinds_.size() - required, values.begin() + static_cast<std::ptrdiff_t>(k));
                break;
            }
            if (words.done()) {
                words.fail_at(words.size(), fmt::format("{} is missing", kind.name), usage());
            }
            if (k == 0 && !van_der_waals_->variants.empty()) {
                values[k] = take_variant(words);
            } else {
                values[k] = kind.must_be_positive ? words.positive(kind.name) : words.real(kind.name);
            }
        }
        return values;
    }

    double take_variant(Words& words) const {
        const std::vector<std::string_view>& variants = van_der_waals_->variants;
        const auto found = std::ranges::find(variants, words.word(kinds_[0].name));
        if (found == variants.end()) {
            words.fail(fmt::format("this must be {}", kinds_[0].name),
                       fmt::format("write one of {}", fmt::join(variants, ", ")));
        }
        return static_cast<double>(found - variants.begin());
    }

    std::string usage() const {
        std::string text;
        for (std::size_t k = 0; k < kinds_.size(); ++k) {
            const bool opens_optional = k + van_der_waals_->optional_count == kinds_.size();
            text += kinds_[k].mixing == Mixing::shared
                        ? ""
                        : fmt::format(" {}{}", opens_optional ? "[" : "", kinds_[k].name);
        }
        text += !kinds_.empty() && van_der_waals_->optional_count > 0 ? "]" : "";
        if (has_pair_cutoffs()) {
            const bool has_two = van_der_waals_ != nullptr && coulomb_ != nullptr && coulomb_->has_pair_cutoffs;
            text += fmt::format(" [{}cut-off{}]", !kinds_.empty() && van_der_waals_->has_inner_cutoff ? "inner " : "",
                                has_two ? " [Coulomb cut-off]" : "");
        }
        return "this style takes" + (text.empty() ? " no values" : text);
    }

    Entry between(int i, int j) const { return has(i, j) ? *given_.find(i, j) : mixed(i, j); }

    Entry mixed(int i, int j) const {
        const Entry& a = *given_.find(i, i);
        const Entry& b = *given_.find(j, j);
        const MixingRule rule =
            van_der_waals_ != nullptr ? van_der_waals_->fixed_mixing.value_or(options.mixing) : options.mixing;
        const auto mix = [&](double x, double y) { return mix_lengths(options.mixing, x, y); };
        return {mix_coefficients(rule, kinds_, a.values, b.values),
                {mix(a.range.cutoff, b.range.cutoff), mix(a.range.inner, b.range.inner)},
                mix(a.coulomb_cutoff, b.coulomb_cutoff)};
    }

    std::optional<PairModifier> van_der_waals_modifier() const {
        const std::optional<PairModifier>& own = van_der_waals_->modifier;
        if (own && std::holds_alternative<CubicEnding>(*own)) {
            return CubicEnding{.zero_energy_at_cutoff = options.shifts};
        }
        return own || !options.shifts ? own : PotentialShift{};
    }

    PairLayer van_der_waals_layer(const PairContext& context, const std::optional<PairModifier>& modifier,
                                  const std::array<double, 3>& weights) const {
        const World& world = context.world;
        PairLayerBuilder builder(world.type_count(), van_der_waals_->form, modifier);
        context.for_each_pair([&](int i, int j) {
            Entry entry = between(i, j);
            const std::vector<double> parameters = van_der_waals_->prepare({entry.values, entry.range, world.units});
            if (!is_finite(parameters)) {
                throw Error(fmt::format("the coefficients of types {0} and {1} do not mix; give pair_coeff {0} {1}",
                                        i + 1, j + 1));
            }
            builder.set(i, j, parameters, entry.range);
        });
        PairLayer layer = std::move(builder).finish();
        layer.special_scale = weights;
        // LAMMPS corrects no tail in born/coul/dsf and born/coul/wolf.
        const bool is_damped_born = van_der_waals_->name == "born" && coulomb_ != nullptr && coulomb_->has_self_energy;
        layer.has_tail_correction = options.corrects_tail && van_der_waals_->has_tail && !is_damped_born;
        return layer;
    }

    void add_van_der_waals(const PairContext& context, ForceField& force_field) const {
        const World& world = context.world;
        const std::array<double, 3>& weights = context.special.van_der_waals;
        const Weighting weighting = world.topology.bonds().size() > 0 ? van_der_waals_->weighting : Weighting::whole;
        std::array<double, 3> unweighted{};
        for (std::size_t level = 0; level < unweighted.size(); ++level) {
            unweighted[level] =
                weights[level] > 0 || (weighting == Weighting::nothing && context.special.coulomb[level] > 0) ? 1 : 0;
        }
        std::vector<PairLayer>& layers = force_field.pair_layers;
        if (weighting == Weighting::force_only && unweighted != weights) {
            layers.push_back(van_der_waals_layer(context, ShiftedForcePart{.keeps_energy = false}, weights));
            layers.push_back(van_der_waals_layer(context, ShiftedForcePart{.keeps_energy = true}, unweighted));
        } else {
            layers.push_back(van_der_waals_layer(context, van_der_waals_modifier(),
                                                 weighting == Weighting::whole ? weights : unweighted));
        }
        if (van_der_waals_->real_coulomb_constant && world.units.name == "real") {
            force_field.coulomb_constant = *van_der_waals_->real_coulomb_constant / world.dielectric;
        }
    }

    void add_coulomb(const PairContext& context, ForceField& force_field) const {
        context.world.atoms.require("q");
        const CoulombFormula formula = coulomb_->prepare(
            {coulomb_argument_, coulomb_range_, options, context.ewald_beta, force_field.spline_pieces});
        PairLayerBuilder builder(context.world.type_count(), formula.form, coulomb_->modifier);
        context.for_each_pair([&](int i, int j) {
            builder.set(i, j, formula.parameters, {between(i, j).coulomb_cutoff, coulomb_range_.inner});
        });
        PairLayer& layer = force_field.pair_layers.emplace_back(std::move(builder).finish());
        layer.special_scale = context.special.coulomb;
        layer.has_self_energy = coulomb_->has_self_energy;
    }

    const VanDerWaalsStyle* van_der_waals_;
    const CoulombStyle* coulomb_;
    std::span<const Coefficient> kinds_;
    Entry defaults_;
    Range coulomb_range_{};
    double coulomb_argument_ = 0;
    std::optional<WaterModel> water_model_;
    GivenPairs<Entry> given_;
};

}  // namespace

std::unique_ptr<PairStyle> make_analytic_style(const VanDerWaalsStyle* van_der_waals, const CoulombStyle* coulomb) {
    return std::make_unique<AnalyticStyle>(van_der_waals, coulomb);
}

}  // namespace brisk::lammps

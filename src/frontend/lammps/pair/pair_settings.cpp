#include "frontend/lammps/pair/pair_settings.h"

#include <fmt/core.h>

#include <bit>

#include "base/text.h"
#include "frontend/lammps/command.h"
#include "frontend/lammps/pair/pair_modify.h"
#include "frontend/lammps/pair/water_sites.h"
#include "model/system.h"

namespace brisk::lammps {

namespace {

/// Coefficients take memory for each pair of types.
constexpr int most_types = 10'000;
/// A float counts whole numbers up to here.
constexpr std::size_t most_spline_pieces = std::size_t{1} << 24;

/// LAMMPS drops such a pair from a many-body sum, which changes the potential in a way that is seldom meant.
void refuse_exclusions(const PairColumn& cutoff, const System& system, const SpecialWeights& weights) {
    for (std::size_t i = 0; i < system.atom_count(); ++i) {
        for (const SpecialPartner& partner : system.special_pairs.of(i)) {
            const std::size_t level = partner.bonds_apart - 1;
            const std::size_t types =
                static_cast<std::size_t>(system.types[i]) * system.force_field.type_count + system.types[partner.atom];
            if (weights.van_der_waals[level] == 0 && weights.coulomb[level] == 0 && cutoff[types] > 0) {
                throw Error(fmt::format(
                    "special_bonds excludes atoms {} and {} from a many-body potential, which is not supported. Delete "
                    "their bonds, or make the weights nonzero",
                    system.ids[i], system.ids[partner.atom]));
            }
        }
    }
}

void check_force_field(const System& system, const SpecialWeights& weights) {
    const ForceField& force_field = system.force_field;
    if (force_field.spline_pieces.size() > most_spline_pieces) {
        throw Error(fmt::format("the tables have {} entries in all, and the limit is {}",
                                force_field.spline_pieces.size(), most_spline_pieces));
    }
    for (const EmbeddingLayer& layer : force_field.embedding_layers) {
        refuse_exclusions(layer.cutoff, system, weights);
    }
    for (const ThreeBodyLayer& layer : force_field.three_body_layers) {
        refuse_exclusions(layer.cutoff, system, weights);
    }
}

}  // namespace

std::vector<std::string_view> PairSettings::style_names() {
    std::vector<std::string_view> names = single_style_names();
    names.insert(names.end(), {"hybrid", "hybrid/overlay", "none"});
    return names;
}

void PairSettings::set_style(Words& words) {
    const std::string_view name = style_names()[take_style(words, "style", style_names())];
    location_ = words.location();
    const std::size_t first_argument = words.position();
    arguments_ = words.rest();
    words.seek(first_argument);
    ++revision;
    if (name == name_ && !is_hybrid()) {
        parts_[0].style->set_arguments(words);
        return;
    }
    name_ = name == "none" ? "" : name;
    parts_.clear();
    mixing_parts_ = 0;
    assignments_ = {};
    if (is_hybrid()) {
        do {
            add_part(single_style_names()[take_style(words, "sub-style", single_style_names())], words);
        } while (!words.done());
    } else if (!name_.empty()) {
        add_part(name_, words);
    }
}

void PairSettings::add_part(std::string_view name, Words& words) {
    const Assignment bit = Assignment{1} << parts_.size();
    if (bit == named) {
        words.fail(fmt::format("a hybrid takes at most {} sub-styles", parts_.size()));
    }
    PairStyle& style = *parts_.emplace_back(Part{name, make_pair_style(name)}).style;
    style.set_arguments(words);
    mixing_parts_ |= style.mixes() ? bit : 0;
}

void PairSettings::require_style(const Words& words) const {
    if (name_.empty()) {
        words.fail_line("there is no pair style yet", "put pair_style before this");
    }
}

std::size_t PairSettings::take_part(Words& words) const {
    const std::string_view name = without_accelerator(words.word("the sub-style"));
    std::vector<std::size_t> matches;
    std::string all_names;
    for (std::size_t index = 0; index < parts_.size(); ++index) {
        all_names += fmt::format(" {}", parts_[index].name);
        if (parts_[index].name == name) {
            matches.push_back(index);
        }
    }
    if (matches.empty()) {
        words.fail(fmt::format("\"{}\" is not a sub-style of this hybrid", name), "it has" + all_names);
    }
    return matches[matches.size() == 1 ? 0 : words.integer("the number of the sub-style", 1, std::ssize(matches)) - 1];
}

void PairSettings::modify(Words& words) {
    require_style(words);
    ++revision;
    std::span<Part> chosen = parts_;
    if (words.accept("pair")) {
        if (!is_hybrid()) {
            words.fail("only a hybrid has sub-styles");
        }
        chosen = chosen.subspan(take_part(words), 1);
    }
    const std::size_t start = words.position();
    for (Part& part : chosen) {
        words.seek(start);
        take_pair_options(words, part.style->options);
    }
}

void PairSettings::set_coefficients(Words& words, World& world, TypeRange rows, TypeRange columns) {
    require_style(words);
    ++revision;
    if (world.type_count() > most_types) {
        words.fail_line(fmt::format("pair styles take at most {} atom types", most_types));
    }
    const TypeBlock block{rows, columns};
    assignments_.cover(world.type_count());
    if (is_hybrid() && words.accept("none")) {
        block.for_each([&](int i, int j) { assignments_.at(i, j) = named; });
        return;
    }
    const std::size_t part = is_hybrid() ? take_part(words) : 0;
    const Assignment bit = Assignment{1} << part;
    PairStyle& style = *parts_[part].style;
    style.set_coefficients(words, world, block);
    block.for_each([&](int i, int j) {
        Assignment& pair = assignments_.at(i, j);
        if (style.has(i, j)) {
            pair = (name_ == "hybrid/overlay" ? pair : 0) | named | bit;
        } else if (style.maps_elements()) {
            pair = pair == (named | bit) ? 0 : pair & ~bit;
        }
    });
}

void PairSettings::visit_coefficients(std::string_view style, std::string_view name, const TypeBlock& block,
                                      const std::function<void(double&)>& visit) {
    const std::size_t colon = style.find(':');
    std::int64_t number = colon == std::string_view::npos ? 1 : parse_integer(style.substr(colon + 1)).value_or(0);
    for (Part& part : parts_) {
        if (part.name == without_accelerator(style.substr(0, colon)) && --number == 0) {
            if (!part.style->visit_coefficients(name, block, visit)) {
                throw Error(fmt::format("adapting \"{}\" of the pair style {} is not supported", name, style));
            }
            ++revision;
            return;
        }
    }
    throw Error(fmt::format("the pair style {} is to be adapted, but is not in use", style));
}

PairSettings::Assignment PairSettings::assignment(int i, int j) const {
    // A repeated pair_style makes some styles forget their coefficients.
    const auto given = [&](int a, int b) { return is_hybrid() || parts_[0].style->has(a, b) ? assignments_(a, b) : 0; };
    if (const Assignment pair = given(i, j); pair != 0) {
        return pair;
    }
    const Assignment first = given(i, i);
    const Assignment second = given(j, j);
    if (first == second && first > named && (first & ~mixing_parts_) == named) {
        return first;
    }
    const int row = first != 0 && second == 0 ? j : i;
    const int column = first == 0 ? i : j;
    throw Error(fmt::format("pair_coeff {} {} is missing for pair_style {} ({}){}", row + 1, column + 1, name_,
                            location_, row == column ? "" : ", and does not follow by mixing"));
}

std::vector<AnalyticPair> PairSettings::analytic_pairs(int i, int j) const {
    std::vector<AnalyticPair> pairs;
    for (std::size_t index = 0; index < parts_.size(); ++index) {
        if ((assignment(i, j) >> index & 1) != 0) {
            if (const std::optional<AnalyticPair> pair = parts_[index].style->analytic_pair(i, j)) {
                pairs.push_back(*pair);
            }
        }
    }
    return pairs;
}

bool PairSettings::cover_charges(Assignment parts, const World& world) const {
    std::vector<bool> is_charged(world.type_count());
    for (std::size_t atom = 0; atom < world.atoms.size(); ++atom) {
        is_charged[world.atoms.types[atom]] = is_charged[world.atoms.types[atom]] || world.atoms.charges[atom] != 0;
    }
    bool covers = true;
    TypeBlock::all(world.type_count()).for_each([&](int i, int j) {
        covers = covers && (!is_charged[i] || !is_charged[j] || std::has_single_bit(assignment(i, j) & parts));
    });
    return covers;
}

std::optional<EwaldPairs> PairSettings::ewald_pairs(const World& world) const {
    std::optional<double> cutoff;
    Assignment ewald_parts = 0;
    bool is_plain = long_range.request().is_computed;
    bool has_water_site = false;
    for (std::size_t index = 0; index < parts_.size(); ++index) {
        const PairStyle& style = *parts_[index].style;
        if (const std::optional<double> own = style.ewald_cutoff()) {
            if (cutoff && own != cutoff) {
                throw Error(fmt::format("all long-range sub-styles ({}) need the same Coulomb cut-off", location_));
            }
            cutoff = own;
            ewald_parts |= Assignment{1} << index;
            is_plain = is_plain && style.options.is_computed && !style.options.special_coulomb;
            has_water_site = has_water_site || style.water_model() != nullptr;
        }
    }
    const std::optional<EwaldSettings> settings = long_range.settings(world, cutoff, has_water_site);
    return settings ? std::optional(EwaldPairs{*settings, is_plain && cover_charges(ewald_parts, world)})
                    : std::nullopt;
}

const WaterModel* PairSettings::water_model(const World& world) const {
    const auto has_model = [](const Part& part) { return part.style->water_model() != nullptr; };
    const auto found = std::ranges::find_if(parts_, has_model);
    if (found == parts_.end()) {
        return nullptr;
    }
    if (std::ranges::count_if(parts_, has_model) > 1) {
        throw Error(fmt::format("a hybrid ({}) with more than one TIP4P style is not supported", location_));
    }
    world.atoms.require("q");
    const int oxygen = found->style->water_model()->oxygen_type(world);
    for (int other = 0; other < world.type_count(); ++other) {
        for (const AnalyticPair& pair : analytic_pairs(std::min(oxygen, other), std::max(oxygen, other))) {
            if (pair.coulomb.starts_with("coul")) {
                throw Error(
                    fmt::format("types {} and {} have {} ({}), but the charge of a TIP4P oxygen can only act "
                                "through the TIP4P style",
                                oxygen + 1, other + 1, pair.coulomb, location_));
            }
        }
    }
    return found->style->water_model();
}

std::optional<EwaldPairs> PairSettings::build(const World& world, System& system) const {
    const std::optional<EwaldPairs> ewald = ewald_pairs(world);
    ForceField& force_field = system.force_field = {.type_count = world.type_count(),
                                                    .coulomb_constant = world.units.coulomb_constant / world.dielectric,
                                                    .atoms_share_tail = false};
    if (name_.empty()) {
        return ewald;
    }
    Assignment in_use = 0;
    TypeBlock::all(world.type_count()).for_each([&](int i, int j) { in_use |= assignment(i, j); });
    for (std::size_t index = 0; index < parts_.size(); ++index) {
        const PairStyle& style = *parts_[index].style;
        const Assignment bit = Assignment{1} << index;
        if ((in_use & bit) == 0) {
            throw Error(fmt::format("no pair_coeff uses the sub-style {} ({})", parts_[index].name, location_));
        }
        check_pair_options(style.options, world);
        if (style.options.is_computed) {
            const auto serves = [&](int i, int j) { return (assignment(i, j) & bit) != 0; };
            style.build({world, ewald ? ewald->settings.beta : 0, ewald && ewald->are_left_to_sum,
                         special_weights(style.options, world), serves},
                        force_field);
        }
    }
    check_force_field(system, world.topology.special);
    if (const WaterModel* water = water_model(world)) {
        water->add_sites(world, system);
    }
    return ewald;
}

bool PairSettings::has_cross_terms(const World& world) const {
    bool found = false;
    if (!name_.empty() && !is_hybrid() && world.type_count() <= most_types) {
        const PairStyle& style = *parts_[0].style;
        TypeBlock::all(world.type_count()).for_each([&](int i, int j) {
            found = found || (style.has(i, j) && style.is_exception(i, j));
        });
    }
    return found;
}

std::string PairSettings::data_lines(const World& world, bool all_pairs) const {
    if (name_.empty() || is_hybrid()) {
        return {};
    }
    const PairStyle& style = *parts_[0].style;
    const int count = world.type_count();
    std::string lines;
    for (int i = 0; i < count; ++i) {
        for (int j = i; j < (all_pairs ? count : i + 1); ++j) {
            const bool is_known = style.has(i, j) || (style.mixes() && style.has(i, i) && style.has(j, j));
            const std::optional<std::string> values = is_known ? style.data_words(i, j, all_pairs) : std::nullopt;
            if (!values) {
                return {};
            }
            lines +=
                all_pairs ? fmt::format("{} {}{}\n", i + 1, j + 1, *values) : fmt::format("{}{}\n", i + 1, *values);
        }
    }
    return lines;
}

void PairSettings::append_commands(const World& world, std::vector<std::string>& commands) const {
    if (name_.empty()) {
        return;
    }
    commands.push_back(fmt::format("pair_style {} {}", name_, arguments_));
    for (auto part = parts_.begin(); part != parts_.end(); ++part) {
        std::string which = is_hybrid() ? fmt::format("pair {} ", part->name) : "";
        if (std::ranges::count(parts_, part->name, &Part::name) > 1) {
            which += fmt::format("{} ", 1 + std::ranges::count(parts_.begin(), part, part->name, &Part::name));
        }
        commands.push_back(fmt::format("pair_modify {}{}", which, pair_option_words(part->style->options)));
    }
    const PairStyle& style = *parts_[0].style;
    const int count = is_hybrid() || world.type_count() > most_types ? 0 : world.type_count();
    for (int i = 0; i < count; ++i) {
        const auto words_for = [&](int j) { return style.has(i, j) ? style.data_words(i, j, true) : std::nullopt; };
        // Runs of like pairs share a line, or a wildcard over many types would make millions.
        for (int first = i, end = i + 1; first < count; first = end++) {
            const std::optional<std::string> values = words_for(first);
            while (end < count && words_for(end) == values) {
                ++end;
            }
            if (values) {
                commands.push_back(fmt::format("pair_coeff {} {}*{}{}", i + 1, first + 1, end, *values));
            }
        }
    }
}

}  // namespace brisk::lammps

#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/lammps/arguments.h"
#include "frontend/lammps/pair/long_range.h"
#include "frontend/lammps/pair/pair_style.h"

namespace brisk {
struct System;
}

namespace brisk::lammps {

/// The real-space part of a long-range sum.
struct EwaldPairs {
    EwaldSettings settings;
    /// It is the same for all charges, and so is not in the force field yet: the sum may split as it likes.
    bool are_left_to_sum;
};

/// What pair_style, pair_coeff and pair_modify have set. A style that stands alone is a hybrid of one.
class PairSettings {
public:
    static std::vector<std::string_view> style_names();

    /// Empty if there is no style.
    std::string_view style_name() const { return name_; }

    /// These take the words after the command's name.
    void set_style(Words& words);
    void modify(Words& words);

    /// Takes the words after the types, of pair_coeff or of a data file's line.
    void set_coefficients(Words& words, World& world, TypeRange rows, TypeRange columns);

    /// See PairStyle. `style` may end in a colon and the number of a repeated sub-style. Throws Error if it is not in
    /// use.
    void visit_coefficients(std::string_view style, std::string_view name, const TypeBlock& block,
                            const std::function<void(double&)>& visit);

    /// Fills in the force field of a system that has its atoms and special pairs, and adds any sites of TIP4P. Throws
    /// Error if something is missing.
    std::optional<EwaldPairs> build(const World& world, System& system) const;
    /// One for each analytic part that is in charge of the pair.
    std::vector<AnalyticPair> analytic_pairs(int i, int j) const;

    /// The lines of a data file's Pair Coeffs or, for `all_pairs`, PairIJ Coeffs; empty if the style has none.
    std::string data_lines(const World& world, bool all_pairs) const;
    /// Whether Pair Coeffs would lose something that PairIJ Coeffs keeps.
    bool has_cross_terms(const World& world) const;
    /// Those that bring back the style, its options and the coefficients that were given as numbers. As in LAMMPS, a
    /// hybrid keeps no coefficients.
    void append_commands(const World& world, std::vector<std::string>& commands) const;

    LongRange long_range;
    std::int64_t revision = 0;  ///< Counts changes, those of `long_range` too.

private:
    /// A bit for each part in charge of a pair of types, and the highest for a pair that pair_coeff has named.
    using Assignment = std::uint64_t;
    static constexpr Assignment named = Assignment{1} << 63;

    struct Part {
        std::string_view name;
        std::unique_ptr<PairStyle> style;
    };

    bool is_hybrid() const { return name_.starts_with("hybrid"); }
    void require_style(const Words& words) const;
    void add_part(std::string_view name, Words& words);
    std::size_t take_part(Words& words) const;
    /// Throws Error for a pair that is neither named nor mixed.
    Assignment assignment(int i, int j) const;
    std::optional<EwaldPairs> ewald_pairs(const World& world) const;
    /// Whether exactly one of these parts is in charge of each pair of types that have charges.
    bool cover_charges(Assignment parts, const World& world) const;
    const WaterModel* water_model(const World& world) const;

    std::string_view name_;
    std::string location_, arguments_;
    std::vector<Part> parts_;
    Assignment mixing_parts_ = 0;
    TypePairs<Assignment> assignments_;
};

}  // namespace brisk::lammps

#include "frontend/lammps/pair/pair_modify.h"

#include <fmt/format.h>

#include "frontend/lammps/arguments.h"

namespace brisk::lammps {

namespace {

void take_special_weights(Words& words, PairOptions& options) {
    const std::string_view which = words.choice("kind of weights", {"lj/coul", "lj", "coul"});
    const std::array weights = take_weights(words);
    if (which != "coul") {
        options.special_van_der_waals = weights;
    }
    if (which != "lj") {
        options.special_coulomb = weights;
    }
}

MixingRule take_mixing_rule(Words& words) {
    const std::string_view rule = words.choice("mixing rule", {"geometric", "arithmetic", "sixthpower"});
    return rule == "geometric"    ? MixingRule::geometric
           : rule == "arithmetic" ? MixingRule::arithmetic
                                  : MixingRule::sixth_power;
}

}  // namespace

void take_pair_options(Words& words, PairOptions& options) {
    do {
        const std::string_view keyword =
            words.choice("keyword", {"mix", "shift", "tail", "table", "compute", "special", "table/disp", "tabinner",
                                     "tabinner/disp", "compute/tally", "neigh/trim", "nofdotr"});
        if (keyword == "mix") {
            options.mixing = take_mixing_rule(words);
        } else if (keyword == "shift") {
            options.shifts = words.yes_no(keyword);
        } else if (keyword == "tail") {
            options.corrects_tail = words.yes_no(keyword);
        } else if (keyword == "table") {
            options.tabulates_ewald = words.integer("the number of bits", 0, 32) > 0;
        } else if (keyword == "compute") {
            options.is_computed = words.yes_no(keyword);
        } else if (keyword == "special") {
            take_special_weights(words, options);
        } else if (keyword.starts_with("tab")) {
            words.non_negative(keyword);
        } else if (keyword != "nofdotr") {
            words.yes_no(keyword);
        }
    } while (!words.done());
}

std::string pair_option_words(const PairOptions& options) {
    std::string text = fmt::format("mix {} shift {} tail {} table {}",
                                   options.mixing == MixingRule::geometric    ? "geometric"
                                   : options.mixing == MixingRule::arithmetic ? "arithmetic"
                                                                              : "sixthpower",
                                   options.shifts ? "yes" : "no", options.corrects_tail ? "yes" : "no",
                                   options.tabulates_ewald ? 12 : 0);
    if (options.special_van_der_waals) {
        text += fmt::format(" special lj {}", fmt::join(*options.special_van_der_waals, " "));
    }
    if (options.special_coulomb) {
        text += fmt::format(" special coul {}", fmt::join(*options.special_coulomb, " "));
    }
    return text;
}

void check_pair_options(const PairOptions& options, const World& world) {
    if (options.corrects_tail && options.shifts) {
        throw Error("pair_modify has both shift and tail; choose one");
    }
    if (options.corrects_tail && world.domain.dimension == 2) {
        throw Error("pair_modify tail is for three dimensions only");
    }
}

SpecialWeights special_weights(const PairOptions& options, const World& world) {
    const SpecialWeights& global = world.topology.special;
    SpecialWeights weights = global;
    weights.van_der_waals = options.special_van_der_waals.value_or(global.van_der_waals);
    weights.coulomb = options.special_coulomb.value_or(global.coulomb);
    for (std::size_t level = 0; level < 3; ++level) {
        const auto is_ordinary = [&](const SpecialWeights& w) {
            return w.van_der_waals[level] == 1 && w.coulomb[level] == 1;
        };
        if (is_ordinary(global) && !is_ordinary(weights)) {
            throw Error(
                "pair_modify special cannot change pairs that special_bonds gives full weight; write 0.999999999999 "
                "there instead of 1");
        }
    }
    return weights;
}

}  // namespace brisk::lammps

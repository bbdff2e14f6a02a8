#include "frontend/lammps/state/named.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"

namespace brisk::lammps {
namespace {

std::string advice_on(std::string_view id, std::span<const std::string> known) {
    const std::vector<std::string_view> names(known.begin(), known.end());
    return suggest_name(id, names);
}

}  // namespace

std::string take_new_id(Words& words, std::string_view kind) {
    const std::string_view id = words.word(fmt::format("the {} ID", kind));
    // Formulas name variables, computes and fixes; the other kinds may be called anything.
    const bool appears_in_formulas = kind == "variable" || kind == "compute" || kind == "fix";
    if (id.empty() || (appears_in_formulas && !std::ranges::all_of(id, is_name_character))) {
        words.fail(fmt::format("a {} ID consists of letters, digits and underscores", kind));
    }
    return std::string(id);
}

void fail_unknown_id(std::string_view kind, std::string_view id, std::span<const std::string> known) {
    const std::string advice = advice_on(id, known);
    throw Error(fmt::format("there is no {} \"{}\"{}{}", kind, id, advice.empty() ? "" : "; ", advice));
}

void fail_unknown_id(const Words& words, std::string_view kind, std::span<const std::string> known) {
    const std::string_view id = words[words.position() - 1];
    words.fail(fmt::format("there is no {} \"{}\"", kind, id), advice_on(id, known));
}

}  // namespace brisk::lammps

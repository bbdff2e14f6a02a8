#include "frontend/lammps/state/named.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"

namespace brisk::lammps {

std::string take_new_id(Words& words, std::string_view kind) {
    const std::string_view id = words.word(fmt::format("the {} ID", kind));
    // Formulas name variables, computes and fixes; the other kinds may be called anything.
    const bool appears_in_formulas = kind == "variable" || kind == "compute" || kind == "fix";
    if (id.empty() || (appears_in_formulas && !std::ranges::all_of(id, is_name_character))) {
        words.fail(fmt::format("a {} ID consists of letters, digits and underscores", kind));
    }
    return std::string(id);
}

std::optional<std::size_t> IdIndex::find(std::string_view id) const {
    const auto found = places_.find(id);
    return found == places_.end() ? std::nullopt : std::optional(found->second);
}

std::size_t IdIndex::at(std::string_view id) const {
    const std::optional<std::size_t> place = find(id);
    if (!place) {
        const std::string advice = advice_on(id);
        throw Error(fmt::format("there is no {} \"{}\"{}{}", kind_, id, advice.empty() ? "" : "; ", advice));
    }
    return *place;
}

std::size_t IdIndex::take(Words& words) const {
    const std::string_view id = words.word(fmt::format("the {} ID", kind_));
    const std::optional<std::size_t> place = find(id);
    if (!place) {
        words.fail(fmt::format("there is no {} \"{}\"", kind_, id), advice_on(id));
    }
    return *place;
}

std::string IdIndex::take_unused(Words& words) const {
    std::string id = take_new_id(words, kind_);
    if (find(id)) {
        words.fail(fmt::format("this {} ID is in use already", kind_));
    }
    return id;
}

std::vector<std::string> IdIndex::in_order() const {
    std::vector<std::string> ids(places_.size());
    for (const auto& [id, place] : places_) {
        ids[place] = id;
    }
    return ids;
}

void IdIndex::add(std::string_view id) { places_.emplace(id, places_.size()); }

void IdIndex::erase(std::string_view id) {
    const std::size_t freed = places_.extract(places_.find(id)).mapped();
    for (auto& [name, place] : places_) {
        place -= place > freed ? 1 : 0;
    }
}

std::string IdIndex::advice_on(std::string_view id) const {
    std::vector<std::string_view> names;
    for (const auto& [name, place] : places_) {
        names.emplace_back(name);
    }
    return suggest_name(id, names);
}

}  // namespace brisk::lammps

#include "frontend/lammps/state/type_labels.h"

#include <fmt/core.h>

#include <vector>

#include "base/text.h"

namespace brisk::lammps {
namespace {

bool has_form_of_label(std::string_view word) { return !word.empty() && word.find_first_of("0123456789*#") != 0; }

}  // namespace

std::optional<int> TypeLabels::find(std::string_view label) const {
    const auto found = types_.find(label);
    return found == types_.end() ? std::nullopt : std::optional(found->second);
}

std::string_view TypeLabels::of(int type) const {
    const auto found = labels_.find(type);
    return found == labels_.end() ? std::string_view{} : found->second;
}

void TypeLabels::take(Words& words, int type) {
    const std::string label(trimmed(words.word("the label")));
    if (!has_form_of_label(label)) {
        words.fail("a label must not start with a digit, * or #");
    }
    if (const std::optional<int> owner = find(label); owner && *owner != type) {
        words.fail(fmt::format("type {} has this label already", *owner + 1));
    }
    set(type, label);
}

void TypeLabels::set(int type, const std::string& label) {
    types_.erase(std::string(of(type)));
    types_[label] = type;
    labels_[type] = label;
}

std::optional<int> TypeLabels::accept(Words& words) const {
    if (empty() || !has_form_of_label(words.peek())) {
        return std::nullopt;
    }
    const std::string_view label = words.word("the label");
    const std::optional<int> type = find(label);
    if (!type) {
        std::vector<std::string_view> names;
        for (const auto& entry : types_) {
            names.emplace_back(entry.first);
        }
        words.fail("no type has this label", suggest_name(label, names));
    }
    return type;
}

}  // namespace brisk::lammps

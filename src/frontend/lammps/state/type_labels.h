#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "base/words.h"

namespace brisk::lammps {

/// Names for some of the types of one kind. Types count from zero.
class TypeLabels {
public:
    std::optional<int> find(std::string_view label) const;
    /// Empty if the type has none.
    std::string_view of(int type) const;
    bool empty() const { return types_.empty(); }
    bool is_complete(int type_count) const { return type_count > 0 && std::ssize(types_) == type_count; }

    /// These give a label to a type, in place of any that it had.
    void set(int type, const std::string& label);
    void take(Words& words, int type);
    /// Takes the next word if it has the form of a label. It must then be a known one.
    std::optional<int> accept(Words& words) const;

private:
    std::map<std::string, int, std::less<>> types_;
    std::map<int, std::string> labels_;
};

}  // namespace brisk::lammps

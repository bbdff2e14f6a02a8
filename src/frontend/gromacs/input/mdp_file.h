#pragma once

#include <algorithm>
#include <functional>
#include <limits>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/words.h"
#include "frontend/gromacs/input/choices.h"
#include "frontend/gromacs/input/problems.h"

namespace brisk::gromacs {

/// The `key = value` lines of an .mdp file. Each getter leaves its target alone if the key is absent or empty, or if
/// the value is bad, which becomes a problem. Keys must be string literals.
class MdpFile {
public:
    /// Throws Error if the file cannot be read.
    MdpFile(const std::string& path, Problems& problems);

    const KeyPlaces& places() const { return places_; }

    /// Calls `parse` with the words of the value, all of which it must take.
    void read(std::string_view key, const std::function<void(Words&)>& parse);

    void real(std::string_view key, double& value);
    void yes_no(std::string_view key, bool& value);
    std::vector<double> reals(std::string_view key);
    std::vector<std::string> words(std::string_view key);

    template <class Integer>
    void integer(std::string_view key, Integer& value, std::int64_t least = std::numeric_limits<Integer>::min()) {
        read(key, [&](Words& line) { value = line.integer("the value", least, std::numeric_limits<Integer>::max()); });
    }

    /// Returns the name as the table spells it, or nothing.
    template <class Value, std::size_t count>
    std::string_view choice(std::string_view key, const Choice<Value> (&table)[count], Value& value) {
        std::vector<std::string_view> names(count);
        std::ranges::transform(table, names.begin(), &Choice<Value>::name);
        const std::size_t index = index_among(key, names);
        if (index == count) {
            return {};
        }
        if (!table[index].value) {
            refuse(key);
        }
        value = table[index].value.value_or(value);
        return names[index];
    }

    /// Reports the key's value as unsupported. `feature` says what it asks for.
    void refuse(std::string_view key, std::string_view feature = {});
    void report(Severity severity, std::string_view key, std::string_view text);

    /// Accepts keys that have no bearing on a run, given as one list with spaces. A final * stands for any ending.
    void ignore(std::string_view keys);
    /// Warns of each key that nothing has asked for.
    void finish();

private:
    struct Entry {
        Words line;
        bool is_known = false;
    };

    void add_line(std::int64_t number, std::string_view text);
    std::size_t index_among(std::string_view key, const std::vector<std::string_view>& names);

    Problems& problems_;
    KeyPlaces places_;
    std::map<std::string, Entry, std::less<>> entries_;  ///< By plain_key.
    std::vector<std::string_view> known_keys_;
};

}  // namespace brisk::gromacs

#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace brisk::lammps {

/// Messages that start with file and line. It keeps the first for each place, and the first place of each.
class ProblemList {
public:
    void add(std::string_view message) {
        const std::string_view headline = message.substr(0, message.find('\n'));
        const std::size_t colon = headline.find(": ");
        if (!is_full() && places_.emplace(headline.substr(0, colon)).second &&
            kinds_.emplace(headline.substr(colon + 1)).second) {
            messages_.emplace_back(message);
        }
    }

    /// A file with more is probably not a script at all.
    bool is_full() const { return messages_.size() >= 40; }
    const std::vector<std::string>& messages() const { return messages_; }

private:
    std::set<std::string> places_, kinds_;
    std::vector<std::string> messages_;
};

}  // namespace brisk::lammps

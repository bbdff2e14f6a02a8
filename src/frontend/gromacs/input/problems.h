#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace brisk::gromacs {

enum class Severity {
    note,
    warning,  ///< Stops a run unless -maxwarn allows it.
    unsupported,
    error,
};

struct Problem {
    Severity severity;
    std::string message;  ///< Starts with its place, as in "md.mdp:12: ", and may have several lines.
};

/// Collects what is wrong with an input, so that all of it can be shown in one go.
class Problems {
public:
    /// Further problems of one severity are counted but not kept.
    static constexpr std::size_t most_kept = 100;

    /// `place` is "file" or "file:line".
    void add(Severity severity, std::string_view place, std::string_view text);
    /// `message` already names its place. A repeat of the same message is dropped.
    void add(Severity severity, std::string message);

    /// Runs `action`, and records an Error instead of passing it on. False if there was one.
    template <class Action>
    bool attempt(const Action& action, Severity severity = Severity::error) {
        try {
            action();
            return true;
        } catch (const Error& error) {
            add(severity, error.what());
            return false;
        }
    }

    const std::vector<Problem>& list() const { return list_; }
    std::size_t count(Severity severity) const { return counts_[static_cast<int>(severity)]; }

private:
    std::vector<Problem> list_;
    std::size_t counts_[4] = {};
};

}  // namespace brisk::gromacs

#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/lammps/fix/memory.h"

namespace brisk::lammps {

/// What a fix or compute keeps in a restart file. One function names it all, and serves both writing and reading.
/// Files outlive releases, so a name must keep its meaning, and values should be physical ones in the script's units.
class KeptState {
public:
    struct Entry {
        std::shared_ptr<std::vector<double>> values;
        bool is_per_atom = false;
    };
    using Entries = std::map<std::string, Entry, std::less<>>;
    enum class Direction { saving, restoring };

    KeptState(Entries& entries, Direction direction) : entries_(entries), direction_(direction) {}

    bool is_restoring() const { return direction_ == Direction::restoring; }

    // Each says whether it has restored the values. Those that the file lacks, or has another number of, stay.
    bool numbers(std::string_view name, std::span<double> values);
    bool numbers(std::string_view name, std::span<const Global> globals);
    bool number(std::string_view name, double& value) { return numbers(name, {&value, 1}); }
    bool number(std::string_view name, const Global& global) { return number(name, global.value()); }
    /// One value an atom. Until they are restored, they follow the atoms.
    bool column(std::string_view name, std::span<double> values);
    /// Their names end in _1, _2 and so on.
    bool columns(std::string_view name, std::span<const AtomColumn> parts);
    /// Takes on the length that the file has.
    bool list(std::string_view name, std::vector<double>& values);

private:
    Entries& entries_;
    Direction direction_;
};

}  // namespace brisk::lammps

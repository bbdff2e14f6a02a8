#pragma once

#include <fmt/core.h>

#include <cmath>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/gromacs/input/choices.h"
#include "frontend/gromacs/input/problems.h"
#include "io/xdr.h"

namespace brisk::gromacs {

/// The file versions at which the layout changed, named by what each brought.
enum class TprVersion {
    oldest = 119,  ///< GROMACS 2020.
    exclusion_group = 120,
    site_1 = 121,
    multiple_time_steps = 122,
    no_acceleration = 123,
    pull_expression = 124,
    gapsys_soft_core = 125,
    acceleration_again = 126,
    shorter_thole = 127,
    no_atom_types = 128,
    ensemble_temperature = 129,
    mass_repartitioning = 131,
    pressure_tolerance = 133,
    martini_state_b = 134,
    several_restraint_centres = 135,
    histogram_counts = 136,
    neural_potential = 137,
    newest = 138,  ///< GROMACS 2026.
};

/// The body of a .tpr file: big-endian like XDR, but packed, with one-byte flags and 64-bit lengths of strings.
class TprStream : public XdrReader {
public:
    TprStream(std::string_view body, TprVersion version, std::size_t real_size, std::string path, Problems& problems)
        : XdrReader(body), version_(version), real_size_(real_size), path_(std::move(path)), problems_(problems) {}

    const std::string& path() const { return path_; }
    bool has(TprVersion change) const { return version_ >= change; }
    std::size_t real_size() const { return real_size_; }

    bool flag() { return unsigned_of(1) != 0; }
    double real() { return finite(XdrReader::real(real_size_)); }
    double real64() { return finite(float64()); }
    /// A number that a user typed: 0.9 rather than the float nearest to it.
    double setting();
    Vec3d vector() { return {real(), real(), real()}; }
    std::vector<Vec3d> vectors(std::int64_t count);
    std::string_view text() { return bytes(fitting(int64(), 1)); }
    /// A 32-bit number below `limit`.
    std::size_t index(std::size_t limit, std::string_view what) { return below(int32(), limit, what); }
    static std::size_t below(std::int64_t index, std::size_t limit, std::string_view what);

    /// Passes over one field for each letter: b a flag, i an integer, r a real, d a double, s a string.
    void skip(std::string_view layout, std::size_t times = 1);

    template <class Value, std::size_t size>
    Value choice(std::string_view key, const Choice<Value> (&table)[size]) {
        const Choice<Value>& chosen = table[index(size, key)];
        refuse_if(!chosen.value, fmt::format("{} = {}", key, chosen.name));
        return chosen.value.value_or(Value{});
    }

    /// Reports `feature` as unsupported if it is in use, and returns `is_in_use`.
    bool refuse_if(bool is_in_use, std::string_view feature);

    [[noreturn]] static void fail_damaged(std::string_view reason);

private:
    static double finite(double value) {
        if (!std::isfinite(value)) {
            fail_damaged("a number is infinite or undefined");
        }
        return value;
    }

    TprVersion version_;
    std::size_t real_size_;
    std::string path_;
    Problems& problems_;
};

}  // namespace brisk::gromacs

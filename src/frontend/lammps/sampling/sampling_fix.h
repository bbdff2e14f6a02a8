#pragma once

// What the fixes share that read snapshots and leave the system alone.

#include <algorithm>
#include <array>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "frontend/lammps/compute/inputs.h"
#include "frontend/lammps/compute/table.h"
#include "frontend/lammps/fix/fix.h"
#include "frontend/lammps/formula/snapshot.h"
#include "io/number_format.h"
#include "io/output_file.h"

namespace brisk::lammps {

class SamplingFix : public Fix {
public:
    using Fix::Fix;

    std::unique_ptr<Output> make_output(Job& job) final;

    /// Before each run. It resolves the inputs, and gives what they need.
    virtual Needs start(Job& job) = 0;
    /// The first step from `step` on that it samples. The stepping thread asks, so it reads nothing that `sample`
    /// writes.
    virtual std::optional<std::int64_t> sample_step(std::int64_t step) = 0;
    virtual void sample(const Snapshot& now) = 0;
};

/// The first multiple of `every` from `step` on.
constexpr std::int64_t round_up(std::int64_t step, std::int64_t every) { return (step + every - 1) / every * every; }

/// Every so many steps, and only once at a step that two runs share.
class Ticks {
public:
    explicit Ticks(Words& words) : every(words.integer("Nevery", 1, Clock::last_step)) {}

    void resume(std::int64_t step) { earliest_ = std::max(start, last_ == step ? step + 1 : step); }
    std::int64_t sample_step(std::int64_t step) const { return round_up(std::max(step, earliest_), every); }
    void count(std::int64_t step) { last_ = step; }

    std::int64_t every, start = 0;

private:
    std::int64_t earliest_ = 0;
    std::optional<std::int64_t> last_;
};

/// `repeat` samples, `every` steps apart, that end at each multiple of `frequency`.
class Windows {
public:
    explicit Windows(Words& words);

    /// A window that the last run began goes on if no step is missing.
    void resume(std::int64_t step);
    std::int64_t sample_step(std::int64_t step) const;

    bool is_at_start() const { return taken_ == 0; }
    /// Whether this sample is the last of its window.
    bool count(std::int64_t step);

    std::int64_t every, repeat, frequency, start = 0;

private:
    std::int64_t earliest_ = 0, taken_ = 0;
    std::optional<std::int64_t> last_;
};

/// The keyword ave: the results of the last window, of the last few, or of all.
class History {
public:
    void take(Words& words);

    bool is_single() const { return length_ == 1; }
    /// Gives the sum of those that count.
    const Table& add(Table latest);
    double count() const { return static_cast<double>(count_); }
    /// Empty if all count.
    const std::deque<Table>& recent() const { return recent_; }

private:
    std::int64_t length_ = 1;  ///< Zero for all.
    std::int64_t count_ = 0;
    std::deque<Table> recent_;
    Table sum_;
};

/// The file of an averaging fix, if it has one.
class ResultFile {
public:
    /// Takes the values of file, append, overwrite and title1 to title3. False for any other keyword.
    bool take(std::string_view keyword, Words& words);
    /// With the usual lines of its heading.
    void open(const Words& words, std::vector<std::string> titles);

    const std::string& path() const { return path_; }
    explicit operator bool() const { return file_ != nullptr; }
    bool overwrites() const { return overwrites_; }
    void write(std::string_view text);

private:
    std::string path_, heading_;
    OutputFile::Mode mode_ = OutputFile::Mode::truncate;
    bool overwrites_ = false;
    std::array<std::optional<std::string>, 3> titles_;
    std::unique_ptr<OutputFile> file_;
};

/// Each name with a space before it.
std::string spaced(const Names& names);
void append_numbers(std::string& text, std::span<const double> numbers, const NumberFormat& format);
/// The shape of the inputs, which the keyword mode further on decides.
Shape shape_by_mode(const Words& words);

}  // namespace brisk::lammps

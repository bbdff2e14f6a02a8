#pragma once

#include <functional>
#include <span>

#include "base/box.h"
#include "brisk/dynamics.h"
#include "io/line_reader.h"

namespace brisk {

/// What a Dynamics needs of a front end.
class Dynamics::Driver {
public:
    /// The atoms in the front end's order.
    struct Atoms {
        std::int64_t step;
        Box box;
        std::span<const std::int64_t> ids;
        std::span<Vec3d> positions, velocities;
        std::span<const Vec3i> images;
    };

    virtual ~Driver() = default;

    virtual void execute(LineReader lines) = 0;
    /// Ramps go from `first_step` to `last_step`.
    virtual void run(std::int64_t steps, std::int64_t first_step, std::int64_t last_step) = 0;
    virtual Atoms atoms() = 0;
    /// Must follow each change to the atoms.
    virtual void note_change() = 0;
    virtual std::vector<Vec3d> forces() = 0;
    virtual double evaluate(const std::string& what) = 0;

    /// Whether the caller has asked for the present call to end.
    bool is_interrupted() { return has_been_interrupted = has_been_interrupted || (watch && watch()); }
    /// A row of the same step as the last takes its place.
    void add_row(std::int64_t step, std::span<const std::string> headings, std::span<const double> values);

    std::function<bool()> watch;
    bool has_been_interrupted = false;
    Table table;

private:
    std::int64_t last_step_ = 0;
};

namespace api {

std::unique_ptr<Dynamics::Driver> make_lammps_driver(const std::vector<std::string>& flags, const Options& options);
std::unique_ptr<Dynamics::Driver> make_gromacs_driver(const std::vector<std::string>& flags, const Options& options);

}  // namespace api
}  // namespace brisk

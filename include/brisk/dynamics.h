#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "brisk/common.h"

namespace brisk {

/// A whole simulation, in its input's units. Atoms are in the order of their IDs. One thread at a time may use it.
class BRISK_API Dynamics {
public:
    /// Columns of equal length, by heading. One has NaN where a row lacked it.
    using Table = std::map<std::string, std::vector<double>>;

    /// An empty LAMMPS script. `flags` are those of brisk lmp, such as -var; there is no log or screen unless they name
    /// one.
    static Dynamics lammps(const std::vector<std::string>& flags = {}, const Options& options = {});
    /// The input that these flags of brisk mdrun name, before its first step. It writes no files.
    static Dynamics gromacs(const std::vector<std::string>& flags, const Options& options = {});

    /// Carries out lines of a LAMMPS script, or a file of them, runs included.
    void execute(const std::string& commands);
    void execute_file(const std::string& path);

    void run(std::int64_t steps);
    /// Calls `callback` after each `interval` steps, and stops if it returns false. It may change the atoms.
    void run(std::int64_t steps, std::int64_t interval, const std::function<bool()>& callback);
    /// `is_interrupted` is asked a few times a second. Once it says yes, the present call ends with a whole step.
    void watch_for_interrupts(std::function<bool()> is_interrupted);

    std::int64_t step() const;
    Cell cell() const;
    Vector origin() const;
    std::vector<std::int64_t> ids() const;
    std::vector<Vector> positions(bool is_unwrapped = false) const;
    std::vector<Vector> velocities() const;
    std::vector<Vector> forces();
    /// Each atom keeps its count of images, so these stand in for the wrapped positions.
    void set_positions(Vectors positions);
    void set_velocities(Vectors velocities);

    /// The present value of a formula of LAMMPS, such as "pe" or "c_msd[4]", or of a term of a GROMACS energy file.
    double evaluate(const std::string& what);
    /// A row for each line of the thermo table, or each nstenergy steps, and for the ends of each run.
    const Table& thermo() const;
    void clear_thermo();

    Dynamics(Dynamics&& other) noexcept;
    Dynamics& operator=(Dynamics&& other) noexcept;
    ~Dynamics();

    class Driver;

private:
    explicit Dynamics(std::unique_ptr<Driver> driver);

    std::unique_ptr<Driver> driver_;
};

}  // namespace brisk

#pragma once

#include "engine/observer.h"
#include "frontend/gromacs/output/energy_terms.h"
#include "frontend/gromacs/output/log.h"

namespace brisk::gromacs {

/// Writes the .edr file, and the log's energies and averages.
class EnergyOutput : public Observer {
public:
    /// `real_size` is that of the file's numbers. `model` and `log` must outlive this.
    EnergyOutput(const Destination& destination, std::size_t real_size, const RunInput& input, const Model& model,
                 RunKind kind, Log& log);

    std::optional<std::int64_t> next_step(std::int64_t step) const override;
    Fields fields() const override { return {.totals = true}; }
    void observe(const Frame& frame) override;

    /// Writes a frame that follows no schedule, as in a minimisation or a rerun.
    void record(const Frame& frame, double time, bool is_logged);
    /// Writes the last frame of dynamics where the schedule has not.
    void record_last(const Frame& frame);
    /// Logs drift and averages, unless this was a minimisation.
    void close();

    FileMark mark() { return file_.mark(); }
    void save(Checkpoint& checkpoint) const;
    /// For a file that is appended to. Throws Error if that has other terms.
    void restore(const Checkpoint& checkpoint);

private:
    struct Sample {
        double time, value;
    };

    std::vector<std::string> term_names() const;
    void take(const Frame& frame, double time, bool counts);
    void write_to_file();
    void write_to_log();
    std::string drift() const;

    const Model& model_;
    Log& log_;
    RunKind kind_;
    EnergyTerms terms_;
    RunFile file_;
    std::size_t real_size_;
    int sample_interval_, file_interval_, log_interval_;
    std::int64_t first_step_;

    std::optional<std::int64_t> step_, step_in_file_, step_in_log_;
    double time_ = 0;
    std::vector<double> values_;
    SampleSums since_last_frame_, whole_run_;
    std::optional<Sample> first_conserved_;
    XdrWriter buffer_;
};

}  // namespace brisk::gromacs

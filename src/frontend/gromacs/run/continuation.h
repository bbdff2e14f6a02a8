#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "engine/simulation.h"
#include "frontend/gromacs/options.h"
#include "frontend/gromacs/output/run_file.h"
#include "frontend/gromacs/translate/model.h"
#include "io/checkpoint.h"

namespace brisk::gromacs {

/// A run's place in a chain of runs: the checkpoint that it goes on from, if any, and those that it leaves.
class Continuation {
public:
    /// Reads the checkpoint of -cpi, and gives the outputs their part number if they need one.
    Continuation(MdrunOptions& options, bool is_dynamics);

    /// Null for a fresh start, and unless the outputs are appended to.
    const Checkpoint* appended() const { return appends_ && earlier_ ? &*earlier_ : nullptr; }
    /// `role` names one of the outputs in checkpoints.
    Destination destination(std::string_view role, const std::string& path) const;
    /// Throws Error if that output could not be opened. Changes nothing.
    void check(std::string_view role, const std::string& path) const;

    /// Puts the model at the checkpoint, or gives it the couplings of that of -t. Throws Error if they do not fit.
    void resume(const RunInput& input, Model& model);
    std::optional<RunAnchor> anchor(const RunInput& input, const Model& model) const;
    /// Lines for the log.
    const std::string& notes() const { return notes_; }

    /// Moves aside the checkpoints of other runs, which would not fit this one's outputs.
    void back_up_stale_checkpoints() const;
    /// With all but the outputs' sections.
    Checkpoint describe(const State& state, const std::optional<RunAnchor>& anchor, const RunInput& input,
                        const Model& model) const;
    static void add_mark(Checkpoint& checkpoint, std::string_view role, const FileMark& mark);
    /// Returns the file's name.
    std::string write(const Checkpoint& checkpoint, std::int64_t step) const;

private:
    void read_earlier();
    State earlier_state(const RunInput& input, const Model& model, const std::string& prefix, bool& is_complete) const;

    const MdrunOptions& options_;
    std::optional<Checkpoint> earlier_;
    bool appends_ = true;
    std::int64_t part_ = 1;
    std::string notes_;
};

}  // namespace brisk::gromacs

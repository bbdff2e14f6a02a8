#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/observer.h"
#include "frontend/gromacs/output/run_file.h"
#include "frontend/gromacs/translate/model.h"
#include "io/trajectory_frame.h"

namespace brisk::gromacs {

/// Writes the .trr file.
class FullTrajectory {
public:
    /// `real_size` is that of the file's numbers. `model` must outlive this.
    FullTrajectory(const Destination& destination, std::size_t real_size, const Parameters& parameters,
                   const Model& model);
    FullTrajectory(const FullTrajectory&) = delete;
    FullTrajectory& operator=(const FullTrajectory&) = delete;

    /// One for each of positions, velocities and forces, so that a step fetches only those that are due.
    std::vector<Observer*> observers() const;
    Fields due_at(std::int64_t step) const;
    /// Writes nothing if no part is named.
    void write(const Frame& frame, double time, Fields parts);
    FileMark mark() { return file_.mark(); }
    void close() { file_.close(); }

private:
    class Part;

    const Model& model_;
    RunFile file_;
    std::size_t real_size_;
    int position_interval_, velocity_interval_, force_interval_;
    std::vector<std::unique_ptr<Observer>> parts_;
    std::optional<std::int64_t> written_step_;
    std::vector<Vec3d> positions_;
    XdrWriter buffer_;
};

/// Writes the .xtc file.
class CompressedTrajectory : public Observer {
public:
    /// `input` and `model` must outlive this.
    CompressedTrajectory(const Destination& destination, const RunInput& input, const Model& model);

    std::optional<std::int64_t> next_step(std::int64_t step) const override;
    Fields fields() const override { return {.positions = true}; }
    void observe(const Frame& frame) override;
    FileMark mark() { return file_.mark(); }
    void close() { file_.close(); }

private:
    const RunInput& input_;
    const Model& model_;
    RunFile file_;
    std::vector<Vec3d> positions_;
    XdrWriter buffer_;
};

}  // namespace brisk::gromacs

#include <fmt/core.h>

#include "frontend/lammps/compute/chunk/chunk_heat.h"
#include "frontend/lammps/compute/chunk/chunks.h"
#include "frontend/lammps/sampling/sampling_fix.h"

namespace brisk::lammps {
namespace {

constexpr std::string_view chunk_attributes[] = {"vx", "vy",   "vz",   "fx",           "fy",
                                                 "fz", "mass", "temp", "density/mass", "density/number"};

class ChunkAverage : public SamplingFix {
public:
    ChunkAverage(const FixName& name, Job& job, Words& words)
        : SamplingFix(name),
          windows_(words),
          chunk_id_(take_chunk_id(job, words)),
          names_(take_inputs(job, words, Shape::per_atom, chunk_attributes)),
          heat_{static_cast<double>(job.world.domain.dimension)} {
        while (!words.done()) {
            const std::string_view keyword =
                words.choice("keyword", {"norm", "ave", "bias", "adof", "cdof", "file", "append", "overwrite", "format",
                                         "title1", "title2", "title3"});
            if (keyword == "norm") {
                const std::string_view norm = words.choice("setting", {"all", "sample", "none"});
                norm_ = norm == "all" ? Norm::all : norm == "sample" ? Norm::sample : Norm::none;
            } else if (keyword == "ave") {
                history_.take(words);
            } else if (!file_.take(keyword, words) && !heat_.take(job, keyword, words)) {
                format_ = NumberFormat(words.word("the format"));
            }
        }
        const std::shared_ptr<const Chunking> chunking = compile_chunking({job}, chunk_id_);
        shows_labels_ = chunking->compresses();
        coordinate_count_ = chunking->coordinate_count();
        std::string columns = shows_labels_ ? "# Chunk OrigID" : "# Chunk";
        for (std::size_t index = 1; index <= coordinate_count_; ++index) {
            columns += fmt::format(" Coord{}", index);
        }
        file_.open(words, {fmt::format("# Chunk-averaged data for fix {} and group {}", id, words[2]),
                           "# Timestep Number-of-chunks Total-count", columns + " Ncount" + spaced(names_)});
    }

    Needs start(Job& job) override {
        chunking_ = compile_chunking({job}, chunk_id_);
        inputs_.clear();
        for (const std::string& name : names_) {
            inputs_.push_back(compile(job, name));
        }
        windows_.resume(job.world.clock.step);
        if (result_.rows() == 0) {
            result_ = Table(chunking_->at(snapshot_now(job, chunking_->needs())).size(), width());
        }
        return chunking_->needs() | needs_of(inputs_);
    }

    std::optional<std::int64_t> sample_step(std::int64_t step) override { return windows_.sample_step(step); }

    void sample(const Snapshot& now) override {
        const Chunks& chunks = chunking_->at(now);
        if (windows_.is_at_start()) {
            hold_ =
                chunking_->hold(now, history_.is_single() ? round_up(now.step, windows_.frequency) : Clock::last_step);
            sum_ = Table(chunks.size(), 1 + names_.size());
        } else if (chunks.size() != sum_.rows()) {
            throw Error(fmt::format("compute {} was replaced within an average", chunk_id_));
        }
        if (norm_ == Norm::all) {
            add_atoms(sum_, chunks, now);
        } else {
            Table latest(sum_.rows(), sum_.width());
            add_atoms(latest, chunks, now);
            normalize(latest, *chunks.layout, now);
            sum_.add(latest);
        }
        if (!windows_.count(now.step)) {
            return;
        }
        sum_.divide(static_cast<double>(windows_.repeat));
        if (norm_ == Norm::all) {
            normalize(sum_, *chunks.layout, now);
        }
        publish(history_.add(std::move(sum_)), *chunks.layout, now.step);
    }

    ComputeOutputs outputs(const Scope& /*scope*/) const override { return {.array = columns_of(result_, width())}; }

private:
    enum class Norm { all, sample, none };

    std::size_t count_column() const { return (shows_labels_ ? 1 : 0) + coordinate_count_; }
    std::size_t width() const { return count_column() + 1 + names_.size(); }

    Quantity compile(Job& job, const std::string& name) const {
        if (name == "density/number") {
            return constant(1);
        }
        if (name != "temp") {
            return compile_input({job}, name == "density/mass" ? "mass" : name, Shape::per_atom);
        }
        const ThermalVelocities velocities = velocities_without_in_group({job}, heat_.bias_id);
        return {Shape::per_atom, velocities.needs, [velocities](const Snapshot& now) {
                    return Values{.size = now.atom_count(),
                                  .element = [&now, of = velocities.at(now)](std::size_t atom) {
                                      return now.world.mass_of(atom) * squared_length(of(atom));
                                  }};
                }};
    }

    /// A row has the number of atoms, and then the inputs.
    void add_atoms(Table& sums, const Chunks& chunks, const Snapshot& now) const {
        std::vector<Values> values;
        for (const Quantity& input : inputs_) {
            values.push_back(input.evaluate(now));
        }
        chunks.for_each(now, group, [&](std::size_t atom, std::size_t chunk) {
            const std::span<double> row = sums[chunk];
            row[0] += 1;
            for (std::size_t index = 0; index < values.size(); ++index) {
                row[1 + index] += values[index][atom];
            }
        });
    }

    void normalize(Table& sums, const ChunkLayout& layout, const Snapshot& now) const {
        for (std::size_t index = 0; index < names_.size(); ++index) {
            const bool is_temperature = names_[index] == "temp", is_density = names_[index].starts_with("density");
            const double unit = names_[index] == "density/mass" ? now.world.units.to_density : 1;
            for (std::size_t chunk = 0; chunk < sums.rows(); ++chunk) {
                const double atoms = sums[chunk][0];
                double& value = sums[chunk][1 + index];
                if (atoms == 0) {
                    continue;
                }
                if (is_temperature) {
                    value = heat_.temperature(now.world.units, value, atoms);
                } else if (is_density) {
                    value *= unit / layout.volume(chunk, now.domain);
                } else if (norm_ != Norm::none) {
                    value /= atoms;
                }
            }
        }
    }

    void publish(const Table& total, const ChunkLayout& layout, std::int64_t step) {
        result_ = Table(total.rows(), width());
        double atoms = 0;
        for (std::size_t chunk = 0; chunk < total.rows(); ++chunk) {
            auto cell = result_[chunk].begin();
            if (shows_labels_) {
                *cell++ = static_cast<double>(layout.label_of(chunk));
            }
            for (std::size_t index = 0; index < coordinate_count_; ++index) {
                *cell++ = layout.coordinate(chunk, index);
            }
            std::ranges::transform(total[chunk], cell, [&](double sum) { return sum / history_.count(); });
            atoms += total[chunk][0];
        }
        if (!file_) {
            return;
        }
        const NumberFormat usual(" %g");
        std::string text = fmt::format("{} {} {}\n", step, total.rows(), atoms);
        for (std::size_t chunk = 0; chunk < total.rows(); ++chunk) {
            text += shows_labels_ ? fmt::format("  {} {}", chunk + 1, layout.label_of(chunk))
                                  : fmt::format("  {}", chunk + 1);
            append_numbers(text, result_[chunk].subspan(shows_labels_ ? 1 : 0, coordinate_count_ + 1), usual);
            append_numbers(text, result_[chunk].last(names_.size()), format_);
            text += '\n';
        }
        file_.write(text);
    }

    Windows windows_;
    std::string chunk_id_;
    Names names_;
    ChunkHeat heat_;
    Norm norm_ = Norm::all;
    History history_;
    ResultFile file_;
    NumberFormat format_{" %g"};
    bool shows_labels_ = false;
    std::size_t coordinate_count_ = 0;
    std::shared_ptr<const Chunking> chunking_;
    std::shared_ptr<const void> hold_;
    std::vector<Quantity> inputs_;
    Table sum_, result_;
};

}  // namespace

std::unique_ptr<Fix> fix_ave_chunk(const FixName& name, Job& job, Words& words) {
    return std::make_unique<ChunkAverage>(name, job, words);
}

}  // namespace brisk::lammps

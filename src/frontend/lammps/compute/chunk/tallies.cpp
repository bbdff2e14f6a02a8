// Computes that count or add up by chunk, and that hand a chunk's values back to its atoms.

#include <algorithm>
#include <numeric>

#include "frontend/lammps/compute/chunk/chunk_heat.h"
#include "frontend/lammps/compute/chunk/chunk_sums.h"
#include "frontend/lammps/compute/inputs.h"
#include "frontend/lammps/compute/table.h"

namespace brisk::lammps {
namespace {

using Chunker = std::shared_ptr<const Chunking>;

struct ChunkTemperature {
    /// The columns of its table, after the six of the kinetic tensor.
    enum Column : std::size_t { temp = 6, kecom, internal, atoms, width };

    ChunkHeat heat;
    bool about_center = false;

    Table operator()(const ChunkSums& all, const ThermalVelocities& thermal) const {
        const Units& units = all.now.world.units;
        const auto velocity_of = thermal.at(all.now);
        const std::vector<Vec3d> drifts = all.center_velocities();
        const std::vector<double> masses = all.masses(), counts = all.counts();
        const auto relative = [&](std::size_t atom, std::size_t chunk) {
            return all.now.velocities[atom] - drifts[chunk];
        };
        const std::vector<Tensor> motions = all.sums([&](std::size_t atom, std::size_t chunk) {
            const Vec3d v = about_center ? relative(atom, chunk) : velocity_of(atom);
            return all.mass(atom) * outer(v, v);
        });
        const std::vector<double> inner = all.sums([&](std::size_t atom, std::size_t chunk) {
            return all.mass(atom) * squared_length(relative(atom, chunk));
        });
        Table table(all.size(), width);
        for (std::size_t chunk = 0; chunk < all.size(); ++chunk) {
            table.set_row(chunk, units.mass_to_model * motions[chunk]);
            table[chunk][temp] = heat.temperature(units, motions[chunk].trace(), counts[chunk]);
            table[chunk][kecom] = units.mass_to_model * masses[chunk] * squared_length(drifts[chunk]) / 2;
            table[chunk][internal] = units.mass_to_model * inner[chunk] / 2;
            table[chunk][atoms] = counts[chunk];
        }
        return table;
    }
};

Quantity total_of(const Quantity& column) {
    Quantity total = scalar_quantity(column.needs, [column](const Snapshot& now) {
        const Series values = series_of(column.evaluate(now));
        return std::accumulate(values.begin(), values.end(), 0.0);
    });
    total.is_extensive = true;
    return total;
}

Table reduce_chunks(const ChunkSums& all, std::span<const Quantity> inputs, std::string_view mode) {
    constexpr double far = 1e20;
    const bool adds = mode == "sum", finds_least = mode == "min";
    Table table(all.size(), inputs.size());
    std::ranges::fill(table.cells(), adds ? 0 : finds_least ? far : -far);
    for (std::size_t index = 0; index < inputs.size(); ++index) {
        const Values values = inputs[index].evaluate(all.now);
        all.chunks.for_each(all.now, all.group, [&](std::size_t atom, std::size_t chunk) {
            double& cell = table[chunk][index];
            cell = adds          ? cell + values[atom]
                   : finds_least ? std::min(cell, values[atom])
                                 : std::max(cell, values[atom]);
        });
    }
    return table;
}

}  // namespace

void compute_property_chunk(Job& job, Words& words, Compute& compute) {
    const std::string chunk_id = take_chunk_id(job, words);
    const Chunker defined = compile_chunking({job}, chunk_id);
    Names names;
    do {
        const std::string& name =
            names.emplace_back(words.choice("property", {"count", "id", "coord1", "coord2", "coord3"}));
        if (name == "id" && !defined->compresses()) {
            words.fail("only compressed chunks have IDs of their own");
        }
        if (name.starts_with("coord") && static_cast<std::size_t>(name.back() - '0') > defined->coordinate_count()) {
            words.fail("the chunks have no such coordinate");
        }
    } while (!words.done());
    compute.compile = [chunk_id, names](const Scope& scope, const Compute& self) {
        const Chunker chunking = compile_chunking(scope, chunk_id);
        const auto properties = [chunking, names, group = self.group](const Snapshot& now) {
            const ChunkSums all{now, chunking->at(now), group};
            const ChunkLayout& layout = *all.chunks.layout;
            const std::vector<double> counts = all.counts();
            Table table(all.size(), names.size());
            for (std::size_t chunk = 0; chunk < all.size(); ++chunk) {
                std::ranges::transform(names, table[chunk].begin(), [&](const std::string& name) {
                    return name == "count" ? counts[chunk]
                           : name == "id"  ? static_cast<double>(layout.label_of(chunk))
                                           : layout.coordinate(chunk, name.back() - '1');
                });
            }
            return table;
        };
        return Tabulation{self, chunking->needs(), properties}.for_rows(names.size());
    };
}

void compute_temp_chunk(Job& job, Words& words, Compute& compute) {
    using Column = ChunkTemperature::Column;
    const std::string chunk_id = take_chunk_id(job, words);
    ChunkTemperature measure{{static_cast<double>(job.world.domain.dimension)}};
    std::vector<Column> shown;
    while (!words.done()) {
        const std::string_view keyword =
            words.choice("keyword", {"temp", "kecom", "internal", "com", "bias", "adof", "cdof"});
        if (keyword == "com") {
            measure.about_center = words.yes_no(keyword);
        } else if (!measure.heat.take(job, keyword, words)) {
            shown.push_back(keyword == "temp" ? Column::temp : keyword == "kecom" ? Column::kecom : Column::internal);
        }
    }
    if (measure.about_center && !measure.heat.bias_id.empty()) {
        words.fail_line("com and bias cannot be combined");
    }
    compute.compile = [=](const Scope& scope, const Compute& self) {
        scope.job.world.require_masses();
        const Chunker chunking = compile_chunking(scope, chunk_id);
        const ThermalVelocities thermal = velocities_without_in_group(scope, measure.heat.bias_id);
        const auto table = [=, group = self.group](const Snapshot& now) {
            return measure({now, chunking->at(now), group}, thermal);
        };
        const std::vector<Quantity> columns =
            Tabulation{self, chunking->needs() | thermal.needs, table}.columns(Shape::vector, Column::width);
        ComputeOutputs outputs;
        std::ranges::transform(std::span(columns).first(6), std::back_inserter(outputs.components), total_of);
        std::ranges::transform(shown, std::back_inserter(outputs.array),
                               [&](Column column) { return columns[column]; });
        outputs.scalar = scalar_quantity(
            columns[0].needs,
            [=, tensor = outputs.components, atoms = total_of(columns[Column::atoms])](const Snapshot& now) {
                const Units& units = now.world.units;
                const double motion =
                    (tensor[0].scalar(now) + tensor[1].scalar(now) + tensor[2].scalar(now)) / units.mass_to_model;
                return measure.heat.temperature(units, motion, atoms.scalar(now),
                                                static_cast<double>(chunking->at(now).size()));
            });
        return outputs;
    };
}

void compute_reduce_chunk(Job& job, Words& words, Compute& compute) {
    const std::string chunk_id = take_chunk_id(job, words);
    const std::string mode(words.choice("mode", {"sum", "min", "max"}));
    compute.compile = [=, names = take_inputs(job, words, Shape::per_atom)](const Scope& scope, const Compute& self) {
        const Chunker chunking = compile_chunking(scope, chunk_id);
        const std::vector<Quantity> inputs = compile_inputs(scope, names, Shape::per_atom);
        const auto table = [=, group = self.group](const Snapshot& now) {
            return reduce_chunks({now, chunking->at(now), group}, inputs, mode);
        };
        return Tabulation{self, chunking->needs() | needs_of(inputs), table}.for_rows(names.size());
    };
}

void compute_chunk_spread_atom(Job& job, Words& words, Compute& compute) {
    const std::string chunk_id = take_chunk_id(job, words);
    compute.compile = [=, names = take_inputs(job, words, Shape::vector)](const Scope& scope, const Compute& self) {
        const Chunker chunking = compile_chunking(scope, chunk_id);
        const std::vector<Quantity> inputs = compile_inputs(scope, names, Shape::vector);
        const auto spread = [=, group = self.group](const Snapshot& now) {
            Table table(now.atom_count(), inputs.size());
            for (std::size_t index = 0; index < inputs.size(); ++index) {
                const Series values = series_of(inputs[index].evaluate(now));
                chunking->at(now).for_each(now, group, [&](std::size_t atom, std::size_t chunk) {
                    table[atom][index] = chunk < values.size() ? values[chunk] : 0;
                });
            }
            return table;
        };
        return Tabulation{self, chunking->needs() | needs_of(inputs), spread}.for_atoms(names.size());
    };
}

}  // namespace brisk::lammps

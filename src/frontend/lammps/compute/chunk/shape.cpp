// Computes of the place, shape and motion of each chunk, or of a group as one chunk.

#include <fmt/core.h>

#include <cmath>

#include "frontend/lammps/compute/chunk/chunk_sums.h"
#include "frontend/lammps/compute/table.h"
#include "frontend/lammps/restart/kept_state.h"
#include "frontend/lammps/state/geometry.h"
#include "plan/long_range/numerics.h"

namespace brisk::lammps {
namespace {

using ChunkMeasure = std::function<Table(const ChunkSums&)>;

constexpr Needs place_needs = need::positions | need::box, spin_needs = place_needs | need::velocities;

/// `row(value)` gives what Table::set_row takes.
template <class Value, class Row>
Table table_of(const std::vector<Value>& values, std::size_t width, const Row& row) {
    Table table(values.size(), width);
    for (std::size_t chunk = 0; chunk < values.size(); ++chunk) {
        std::ranges::copy(row(values[chunk]), table[chunk].begin());
    }
    return table;
}

Table table_of(const std::vector<Vec3d>& vectors) {
    return table_of(vectors, 3, [](const Vec3d& v) { return std::array{v.x, v.y, v.z}; });
}

void measure_chunks(Compute& compute, const std::string& chunk_id, Needs needs, std::size_t width,
                    const ChunkMeasure& measure) {
    compute.compile = [=](const Scope& scope, const Compute& self) {
        scope.job.world.require_masses();
        const std::shared_ptr<const Chunking> chunking = compile_chunking(scope, chunk_id);
        const auto table = [=, group = self.group](const Snapshot& now) {
            return measure({now, chunking->at(now), group});
        };
        return Tabulation{self, needs | chunking->needs(), table}.for_rows(width);
    };
}

/// The one row of a group.
Tabulation measure_group(const Scope& scope, const Compute& compute, const ChunkMeasure& measure) {
    scope.job.world.require_masses();
    return {compute, place_needs, [measure, group = compute.group](const Snapshot& now) {
                const Chunks whole{std::make_shared<const ChunkLayout>(ChunkLayout{1}),
                                   std::vector<std::int32_t>(now.atom_count())};
                return measure({now, whole, group});
            }};
}

std::vector<Tensor> second_moments(const ChunkSums& all) {
    return all.moments([&](std::size_t atom, const Vec3d& arm) { return all.mass(atom) * outer(arm, arm); });
}

std::vector<Tensor> inertias(const ChunkSums& all) {
    std::vector<Tensor> tensors = second_moments(all);
    std::ranges::transform(tensors, tensors.begin(), inertia_from<double>);
    return tensors;
}

std::vector<Vec3d> angular_momenta(const ChunkSums& all) {
    return all.moments(
        [&](std::size_t atom, const Vec3d& arm) { return all.mass(atom) * cross(arm, all.now.velocities[atom]); });
}

std::vector<Tensor> gyration_tensors(const ChunkSums& all) {
    std::vector<Tensor> tensors = second_moments(all);
    std::ranges::transform(tensors, all.masses(), tensors.begin(),
                           [](const Tensor& moment, double mass) { return (mass > 0 ? 1 / mass : 0) * moment; });
    return tensors;
}

/// The tensor, and then the radius.
std::array<double, 7> gyration_row(const Tensor& t) {
    return {t.xx, t.yy, t.zz, t.xy, t.xz, t.yz, std::sqrt(t.trace())};
}

/// The eigenvalues from the largest down, asphericity, acylindricity and relative anisotropy.
std::array<double, 6> shape_row(std::span<const double> t) {
    const auto pairs = long_range::eigenpairs({{t[0], t[3], t[4]}, {t[3], t[1], t[5]}, {t[4], t[5], t[2]}});
    const double a = pairs[2].value, b = pairs[1].value, c = pairs[0].value;
    return {a, b, c, a - (b + c) / 2, b - c, a > 0 ? 1.5 * (a * a + b * b + c * c) / square(a + b + c) - 0.5 : 0};
}

ChunkMeasure take_dipole(Job& job, Words& words) {
    job.world.atoms.require("q");
    const bool by_mass = words.done() || words.choice("centre", {"mass", "geometry"}) == "mass";
    return [by_mass](const ChunkSums& all) {
        const std::vector<double>& charges = all.now.world.atoms.charges;
        const auto term = [&](std::size_t atom, const Vec3d& arm) { return charges[atom] * arm; };
        return table_of(all.moments(term, by_mass), 4, [](const Vec3d& moment) {
            return std::array{moment.x, moment.y, moment.z, std::sqrt(squared_length(moment))};
        });
    };
}

/// Compares a vector of each chunk with what it was when the first run began.
void compare_with_start(Job& job, Words& words, Compute& compute, Needs needs,
                        std::vector<Vec3d> (*read)(const ChunkSums&),
                        Vec3d (*compare)(const Vec3d& present, const Vec3d& first)) {
    const auto start = std::make_shared<Series>();
    measure_chunks(compute, take_chunk_id(job, words), needs, 4, [=, id = std::string(words[1])](const ChunkSums& all) {
        std::vector<Vec3d> values = read(all);
        if (start->empty()) {
            *start = table_of(values).cells();
        }
        if (start->size() != 3 * values.size()) {
            throw Error(
                fmt::format("compute {} began with {} chunks, and now has {}", id, start->size() / 3, values.size()));
        }
        for (std::size_t chunk = 0; chunk < values.size(); ++chunk) {
            const double* const first = &(*start)[3 * chunk];
            values[chunk] = compare(values[chunk], {first[0], first[1], first[2]});
        }
        return table_of(values, 4, [](const Vec3d& v) { return std::array{v.x, v.y, v.z, v.x + v.y + v.z}; });
    });
    compute.keep = [start](KeptState& state) { state.list("start", *start); };
    compute.prepare = [start](Job& running, const Compute& self) {
        if (start->empty()) {
            const Quantity column = self.compile({running}, self).array.front();
            column.evaluate(snapshot_now(running, column.needs));
        }
    };
}

}  // namespace

void compute_com_chunk(Job& job, Words& words, Compute& compute) {
    measure_chunks(compute, take_chunk_id(job, words), place_needs, 3,
                   [](const ChunkSums& all) { return table_of(all.centers()); });
}

void compute_vcm_chunk(Job& job, Words& words, Compute& compute) {
    measure_chunks(compute, take_chunk_id(job, words), need::velocities, 3,
                   [](const ChunkSums& all) { return table_of(all.center_velocities()); });
}

void compute_angmom_chunk(Job& job, Words& words, Compute& compute) {
    measure_chunks(compute, take_chunk_id(job, words), spin_needs, 3,
                   [](const ChunkSums& all) { return table_of(angular_momenta(all)); });
}

void compute_omega_chunk(Job& job, Words& words, Compute& compute) {
    measure_chunks(compute, take_chunk_id(job, words), spin_needs, 3, [](const ChunkSums& all) {
        std::vector<Vec3d> spins(all.size());
        std::ranges::transform(inertias(all), angular_momenta(all), spins.begin(), angular_velocity_of<double>);
        return table_of(spins);
    });
}

void compute_torque_chunk(Job& job, Words& words, Compute& compute) {
    measure_chunks(compute, take_chunk_id(job, words), place_needs | need::forces, 3, [](const ChunkSums& all) {
        return table_of(
            all.moments([&](std::size_t atom, const Vec3d& arm) { return cross(arm, all.now.results.forces[atom]); }));
    });
}

void compute_inertia_chunk(Job& job, Words& words, Compute& compute) {
    measure_chunks(compute, take_chunk_id(job, words), place_needs, 6, [](const ChunkSums& all) {
        return table_of(inertias(all), 6,
                        [](const Tensor& t) { return std::array{t.xx, t.yy, t.zz, t.xy, t.yz, t.xz}; });
    });
}

void compute_gyration(Job& /*job*/, Words& /*words*/, Compute& compute) {
    compute.compile = [](const Scope& scope, const Compute& self) {
        const Tabulation row = measure_group(
            scope, self, [](const ChunkSums& all) { return table_of(gyration_tensors(all), 7, gyration_row); });
        return ComputeOutputs{row.cell(6), row.cells(0, 6)};
    };
}

void compute_gyration_chunk(Job& job, Words& words, Compute& compute) {
    const std::string chunk_id = take_chunk_id(job, words);
    if (words.accept("tensor")) {
        return measure_chunks(compute, chunk_id, place_needs, 6,
                              [](const ChunkSums& all) { return table_of(gyration_tensors(all), 7, gyration_row); });
    }
    measure_chunks(compute, chunk_id, place_needs, 1, [](const ChunkSums& all) {
        return table_of(gyration_tensors(all), 1, [](const Tensor& t) { return std::array{gyration_row(t).back()}; });
    });
}

void compute_gyration_shape(Job& job, Words& words, Compute& compute) {
    const bool of_chunks = compute.style.ends_with("chunk");
    if (job.computes.take(words).style != (of_chunks ? "gyration/chunk" : "gyration")) {
        words.fail(of_chunks ? "this must be a compute gyration/chunk" : "this must be a compute gyration");
    }
    compute.compile = [of_chunks, id = std::string(words[4])](const Scope& scope, const Compute& self) {
        const ComputeOutputs source = compile_compute(scope, id);
        const std::vector<Quantity>& tensor = of_chunks ? source.array : source.components;
        if (tensor.size() != 6) {
            throw Error(fmt::format("compute {} must give gyration tensors", id));
        }
        const Tabulation shapes{self, tensor[0].needs, [tensor](const Snapshot& now) {
                                    Table table = Table::of_columns(tensor, now);
                                    for (std::size_t row = 0; row < table.rows(); ++row) {
                                        std::ranges::copy(shape_row(table[row]), table[row].begin());
                                    }
                                    return table;
                                }};
        return of_chunks ? shapes.for_rows(6) : ComputeOutputs{.components = shapes.cells(0, 6)};
    };
}

void compute_dipole(Job& job, Words& words, Compute& compute) {
    compute.compile = [measure = take_dipole(job, words)](const Scope& scope, const Compute& self) {
        const Tabulation row = measure_group(scope, self, measure);
        return ComputeOutputs{row.cell(3), row.cells(0, 3)};
    };
}

void compute_dipole_chunk(Job& job, Words& words, Compute& compute) {
    const std::string chunk_id = take_chunk_id(job, words);
    measure_chunks(compute, chunk_id, place_needs, 4, take_dipole(job, words));
}

void compute_msd_chunk(Job& job, Words& words, Compute& compute) {
    compare_with_start(
        job, words, compute, place_needs, [](const ChunkSums& all) { return all.centers(); },
        [](const Vec3d& present, const Vec3d& first) { return scaled(present - first, present - first); });
}

void compute_vacf_chunk(Job& job, Words& words, Compute& compute) {
    compare_with_start(
        job, words, compute, need::velocities, [](const ChunkSums& all) { return all.center_velocities(); },
        scaled<double>);
}

}  // namespace brisk::lammps

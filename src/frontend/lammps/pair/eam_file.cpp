#include "frontend/lammps/pair/eam_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"

namespace brisk::lammps {

namespace {

/// Hartree times Bohr, as rounded by the makers of these files.
constexpr double charge_squared_to_energy = 27.2 * 0.529;

constexpr std::int64_t fewest_points = 5;
constexpr std::int64_t most_points = 1 << 22;

constexpr std::string_view miscount_advice =
    "look for a repeated or missing line above, or a wrong count in the header";

struct PointCounts {
    std::size_t density, radial;
};

PointCounts read_grids(PotentialFile& file, EamTables& tables) {
    Words& words = file.next_line("the line of Nrho, drho, Nr, dr and the cut-off");
    PointCounts counts{};
    counts.density = words.integer("Nrho", fewest_points, most_points);
    tables.density_spacing = words.positive("drho");
    counts.radial = words.integer("Nr", fewest_points, most_points);
    tables.radial_spacing = words.positive("dr");
    tables.cutoff = words.positive("the cut-off");
    words.seek(words.size());
    return counts;
}

double read_mass(PotentialFile& file) {
    Words& words = file.next_word("an element's atomic number and mass");
    const std::optional<std::int64_t> atomic_number = parse_integer(words.peek());
    if (words.position() != 0 || !atomic_number) {
        words.fail_at(words.position(), "a line with an element's atomic number and mass belongs here",
                      miscount_advice);
    }
    words.seek(1);
    const double mass = words.positive("the mass");
    words.seek(words.size());
    return mass;
}

/// Numbers that are left over show that all tables after some point were read out of step.
void expect_end(PotentialFile& file) {
    if (const Words* words = file.find_word(); words != nullptr && parse_real(words->peek())) {
        words->fail_at(words->position(), "there are more values than the header counts", miscount_advice);
    }
}

/// By Lagrange's formula on four points; past the end the last value holds.
EamTables::Samples resample(const EamTables::Samples& y, double old_spacing, std::size_t count, double spacing) {
    EamTables::Samples samples(count);
    for (std::size_t index = 0; index < count; ++index) {
        const double position = static_cast<double>(index) * spacing / old_spacing;
        const auto k = static_cast<std::size_t>(std::clamp(position, 1.0, static_cast<double>(y.size() - 3)));
        const double t = std::min(position - static_cast<double>(k), 2.0);
        samples[index] = t * (t - 1) * ((t + 1) * y[k + 2] - (t - 2) * y[k - 1]) / 6 +
                         (t + 1) * (t - 2) * ((t - 1) * y[k] - t * y[k + 1]) / 2;
    }
    return samples;
}

}  // namespace

Funcfl read_funcfl(PotentialFile& file) {
    Funcfl result;
    file.skip_line("a line of comment");
    EamTables::Element& element = result.tables.elements.emplace_back();
    element.mass = read_mass(file);
    const PointCounts counts = read_grids(file, result.tables);
    element.embedding = file.take_numbers(counts.density, "a value of the embedding energy", file.energy_factor());
    result.charge =
        file.take_numbers(counts.radial, "a value of the effective charge", std::sqrt(file.energy_factor()));
    element.densities.push_back(file.take_numbers(counts.radial, "a value of the density"));
    expect_end(file);
    return result;
}

EamTables combine(const std::vector<const Funcfl*>& files) {
    EamTables all;
    double highest_density = 0;
    double longest_distance = 0;
    for (const Funcfl* file : files) {
        const EamTables& own = file->tables;
        all.density_spacing = std::max(all.density_spacing, own.density_spacing);
        all.radial_spacing = std::max(all.radial_spacing, own.radial_spacing);
        all.cutoff = std::max(all.cutoff, own.cutoff);
        highest_density =
            std::max(highest_density, static_cast<double>(own.elements[0].embedding.size() - 1) * own.density_spacing);
        longest_distance =
            std::max(longest_distance, static_cast<double>(file->charge.size() - 1) * own.radial_spacing);
    }
    // As in LAMMPS, the common grids leave out the last point.
    const PointCounts counts{static_cast<std::size_t>(std::lround(highest_density / all.density_spacing)),
                             static_cast<std::size_t>(std::lround(longest_distance / all.radial_spacing))};

    std::vector<EamTables::Samples> charges;
    for (const Funcfl* file : files) {
        const EamTables& own = file->tables;
        const auto radial = [&](const EamTables::Samples& y) {
            return resample(y, own.radial_spacing, counts.radial, all.radial_spacing);
        };
        all.elements.push_back(
            {.embedding = resample(own.elements[0].embedding, own.density_spacing, counts.density, all.density_spacing),
             .densities = {radial(own.elements[0].densities[0])}});
        charges.push_back(radial(file->charge));
        for (const EamTables::Samples& other : charges) {
            EamTables::Samples& r_phi = all.r_phi.emplace_back(counts.radial);
            std::ranges::transform(charges.back(), other, r_phi.begin(),
                                   [](double a, double b) { return charge_squared_to_energy * a * b; });
        }
    }
    return all;
}

EamTables read_setfl(PotentialFile& file, bool is_finnis_sinclair) {
    EamTables tables;
    for (int line = 0; line < 3; ++line) {
        file.skip_line("three lines of comment");
    }
    Words& names = file.next_line("the line of element names");
    const std::size_t count = names.integer("the number of elements", 1, 1000);
    tables.elements.resize(count);
    for (EamTables::Element& element : tables.elements) {
        element.name = names.word("the name of an element");
    }
    names.finish();

    const PointCounts counts = read_grids(file, tables);
    for (EamTables::Element& element : tables.elements) {
        element.mass = read_mass(file);
        element.embedding = file.take_numbers(counts.density, "a value of the embedding energy", file.energy_factor());
        while (element.densities.size() < (is_finnis_sinclair ? count : 1)) {
            element.densities.push_back(file.take_numbers(counts.radial, "a value of the density"));
        }
    }
    while (tables.r_phi.size() < count * (count + 1) / 2) {
        tables.r_phi.push_back(file.take_numbers(counts.radial, "a value of the pair energy", file.energy_factor()));
    }
    expect_end(file);
    return tables;
}

}  // namespace brisk::lammps

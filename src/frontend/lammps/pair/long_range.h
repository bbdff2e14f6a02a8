#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/vec3.h"
#include "base/words.h"

namespace brisk::lammps {

struct World;

/// Smooth particle-mesh Ewald with the splitting that LAMMPS would take, and at least its accuracy.
struct EwaldSettings {
    double cutoff = 0, beta = 0;
    Vec3i size;
    int order = 0;
};

/// What kspace_style and kspace_modify have set.
struct KspaceRequest {
    std::string_view style = "none";
    double relative_accuracy = 0;
    std::optional<double> accuracy;  ///< As a force.
    double beta = 0;                 ///< Zero unless the script gives it, as for the next two.
    Vec3i mesh, wave_counts;
    int order = 5;
    double slab_factor = 1;
    bool is_slab = false;
    bool is_computed = true;

    bool operator==(const KspaceRequest&) const = default;
};

class LongRange {
public:
    static std::vector<std::string_view> style_names();

    /// These take the words after the command's name.
    void set_style(Words& words);
    void modify(Words& words);

    bool is_on() const { return request_.style != "none"; }
    const KspaceRequest& request() const { return request_; }

    /// For a pair style with that Coulomb cut-off, or with no long-range form. Throws Error if the two styles or the
    /// boundaries do not go together.
    std::optional<EwaldSettings> settings(const World& world, std::optional<double> cutoff, bool has_water_site) const;

private:
    KspaceRequest request_;
    std::string location_;
};

}  // namespace brisk::lammps

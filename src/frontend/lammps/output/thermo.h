#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "frontend/lammps/output/column_style.h"
#include "frontend/lammps/output/output.h"

namespace brisk::lammps {

/// What the thermo commands have set.
struct Thermo {
    enum class Layout { one, multi, yaml };
    enum class OnLostAtoms { error, warn, ignore };

    Interval interval;
    std::vector<std::string> columns{"step", "temp", "epair", "emol", "etotal", "press"};
    bool adds_changing_volume = true;
    Layout layout = Layout::one;
    ColumnStyle style;
    std::optional<bool> normalizes;  ///< By default, only in reduced units.
    bool flushes = false;
    bool is_modified = false;
    OnLostAtoms on_lost_atoms = OnLostAtoms::error;
    std::string temperature_id = "thermo_temp", pressure_id = "thermo_press";
};

struct ThermoColumn {
    std::string heading;
    Quantity quantity;
};

/// A keyword or a reference, under its usual heading.
ThermoColumn compile_thermo_column(Job& job, const std::string& name);

std::unique_ptr<Output> make_thermo_output(Job& job);

}  // namespace brisk::lammps

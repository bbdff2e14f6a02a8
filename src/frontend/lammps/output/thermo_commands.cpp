#include <algorithm>

#include "frontend/lammps/command.h"
#include "frontend/lammps/compute/compute.h"
#include "frontend/lammps/output/thermo.h"
#include "frontend/lammps/output/thermo_keywords.h"
#include "frontend/lammps/script/console.h"

namespace brisk::lammps {
namespace {

void thermo(Job& job, Words& words) { job.thermo.interval = Interval::take(words, 0); }

std::vector<std::string> take_columns(Job& job, Words& words) {
    std::vector<std::string> columns;
    do {
        if (is_reference(words.peek())) {
            std::ranges::move(take_references(job, words), std::back_inserter(columns));
        } else {
            columns.emplace_back(words.entry("keyword", thermo_keywords()).name);
        }
    } while (!words.done());
    return columns;
}

void check_thermo_style(Words& words) {
    const bool is_custom = words.accept("custom");
    while (is_custom && !words.done()) {
        if (is_reference(words.peek())) {
            words.word("a value");
        } else {
            words.entry("keyword", thermo_keywords());
        }
    }
}

void thermo_style(Job& job, Words& words) {
    if (job.thermo.is_modified) {
        job.console.warn(words.location() + ": thermo_style undoes the thermo_modify settings before it");
    }
    Thermo fresh{job.thermo.interval};
    const std::string_view style = words.choice("style", {"one", "multi", "yaml", "custom"});
    if (style == "multi") {
        fresh.layout = Thermo::Layout::multi;
        fresh.columns = {"etotal", "ke",   "temp",  "pe",    "ebond", "eangle",
                         "edihed", "eimp", "evdwl", "ecoul", "elong", "press"};
    } else if (style == "yaml") {
        fresh.layout = Thermo::Layout::yaml;
        fresh.columns = {"step",   "temp", "ke",    "pe",    "ebond", "eangle",
                         "edihed", "eimp", "evdwl", "ecoul", "elong", "press"};
    } else if (style == "custom") {
        fresh.columns = take_columns(job, words);
        fresh.adds_changing_volume = false;
    }
    job.thermo = std::move(fresh);
}

void take_temperature(Job& job, Words& words) {
    Thermo& thermo = job.thermo;
    thermo.temperature_id = take_temperature_id(job, words);
    Compute pressure = job.computes.at(thermo.pressure_id);
    pressure.temperature_id = thermo.temperature_id;
    job.computes.set(thermo.pressure_id, std::move(pressure));
}

void take_pressure(Job& job, Words& words) {
    if (job.computes.take(words).style != "pressure") {
        words.fail("this compute is not a pressure");
    }
    job.thermo.pressure_id = words[words.position() - 1];
}

void take_lost(Job& job, Words& words) {
    using Action = Thermo::OnLostAtoms;
    const std::string_view action = words.choice("action", {"error", "warn", "ignore"});
    job.thermo.on_lost_atoms = action == "error" ? Action::error : action == "warn" ? Action::warn : Action::ignore;
}

void take_line(Job& job, Words& words) {
    using Layout = Thermo::Layout;
    const std::string_view layout = words.choice("layout", {"one", "multi", "yaml"});
    job.thermo.layout = layout == "one" ? Layout::one : layout == "multi" ? Layout::multi : Layout::yaml;
}

struct ThermoModifier {
    std::string_view name;
    void (*take)(Job&, Words&);
};

constexpr ThermoModifier thermo_modifiers[] = {
    {"colname", [](Job& job, Words& words) { job.thermo.style.take_heading(words, job.thermo.columns); }},
    {"flush", [](Job& job, Words& words) { job.thermo.flushes = words.yes_no("flush"); }},
    {"format", [](Job& job, Words& words) { job.thermo.style.take_format(words, job.thermo.columns.size()); }},
    {"line", take_line},
    {"lost", take_lost},
    {"lost/bond",
     [](Job&, Words& words) {
         words.choice("action", {"error", "warn", "ignore"});
     }},
    {"norm", [](Job& job, Words& words) { job.thermo.normalizes = words.yes_no("norm"); }},
    {"press", take_pressure},
    {"temp", take_temperature},
    {"triclinic/general", [](Job&, Words& words) { words.choice("setting", {"no"}); }},
    {"warn", [](Job&, Words& words) { words.word("the limit on warnings"); }},
};

void thermo_modify(Job& job, Words& words) {
    job.thermo.is_modified = true;
    do {
        words.entry("keyword", thermo_modifiers).take(job, words);
    } while (!words.done());
}

}  // namespace

CommandTable thermo_commands() {
    return {
        {"thermo", thermo}, {"thermo_modify", thermo_modify}, {"thermo_style", thermo_style, {}, check_thermo_style}};
}

}  // namespace brisk::lammps

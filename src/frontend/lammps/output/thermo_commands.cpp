#include <algorithm>

#include "frontend/lammps/command.h"
#include "frontend/lammps/compute/compute.h"
#include "frontend/lammps/output/thermo.h"
#include "frontend/lammps/output/thermo_keywords.h"

namespace brisk::lammps {
namespace {

void thermo(Session& session, Words& words) { session.thermo.interval = Interval::take(words, 0); }

std::vector<std::string> take_columns(Session& session, Words& words) {
    std::vector<std::string> columns;
    do {
        if (is_reference(words.peek())) {
            std::ranges::move(take_references(session, words), std::back_inserter(columns));
        } else {
            columns.emplace_back(words.entry("keyword", thermo_keywords()).name);
        }
    } while (!words.done());
    return columns;
}

void thermo_style(Session& session, Words& words) {
    Thermo fresh{session.thermo.interval};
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
        fresh.columns = take_columns(session, words);
        fresh.adds_changing_volume = false;
    }
    session.thermo = std::move(fresh);
}

void take_temperature(Session& session, Words& words) {
    Thermo& thermo = session.thermo;
    thermo.temperature_id = take_temperature_id(session, words);
    Compute pressure = session.computes.at(thermo.pressure_id);
    pressure.temperature_id = thermo.temperature_id;
    session.computes.set(thermo.pressure_id, std::move(pressure));
}

void take_pressure(Session& session, Words& words) {
    if (session.computes.take(words).style != "pressure") {
        words.fail("this compute is not a pressure");
    }
    session.thermo.pressure_id = words[words.position() - 1];
}

void take_lost(Session& session, Words& words) {
    using Action = Thermo::OnLostAtoms;
    const std::string_view action = words.choice("action", {"error", "warn", "ignore"});
    session.thermo.on_lost_atoms = action == "error" ? Action::error : action == "warn" ? Action::warn : Action::ignore;
}

void take_line(Session& session, Words& words) {
    using Layout = Thermo::Layout;
    const std::string_view layout = words.choice("layout", {"one", "multi", "yaml"});
    session.thermo.layout = layout == "one" ? Layout::one : layout == "multi" ? Layout::multi : Layout::yaml;
}

struct Modifier {
    std::string_view name;
    void (*take)(Session&, Words&);
};

constexpr Modifier modifiers[] = {
    {"colname", [](Session& s, Words& words) { s.thermo.style.take_heading(words, s.thermo.columns); }},
    {"flush", [](Session& s, Words& words) { s.thermo.flushes = words.yes_no("flush"); }},
    {"format", [](Session& s, Words& words) { s.thermo.style.take_format(words, s.thermo.columns.size()); }},
    {"line", take_line},
    {"lost", take_lost},
    {"lost/bond",
     [](Session&, Words& words) {
         words.choice("action", {"error", "warn", "ignore"});
     }},
    {"norm", [](Session& s, Words& words) { s.thermo.normalizes = words.yes_no("norm"); }},
    {"press", take_pressure},
    {"temp", take_temperature},
    {"warn", [](Session&, Words& words) { words.word("the limit on warnings"); }},
};

void thermo_modify(Session& session, Words& words) {
    do {
        words.entry("keyword", modifiers).take(session, words);
    } while (!words.done());
}

}  // namespace

CommandTable thermo_commands() {
    return {{"thermo", thermo}, {"thermo_modify", thermo_modify}, {"thermo_style", thermo_style}};
}

}  // namespace brisk::lammps

#include <fmt/format.h>

#include <algorithm>

#include "frontend/lammps/command.h"
#include "frontend/lammps/formula/compiled_region.h"
#include "frontend/lammps/formula/snapshot.h"
#include "frontend/lammps/output/dump.h"
#include "frontend/lammps/output/dump_picture.h"

namespace brisk::lammps {
namespace {

void take_path_and_columns(Job& job, Words& words, Dump& dump) {
    dump.path = words.word("the file's name");
    if (dump.path.ends_with(".bin") || dump.path.ends_with(".lammpsbin") || dump.path.ends_with(".zst")) {
        words.fail("binary and zstd dumps are not supported", "write text, or end the name in .gz");
    }
    if (const std::size_t rank = dump.path.find('%'); rank != std::string::npos) {
        dump.path[rank] = '0';
    }
    dump.style->take(job, words, dump);
}

void take_elements(Job& job, Words& words, Dump& dump) {
    dump.elements.clear();
    for (int type = 1; type <= job.world.type_count(); ++type) {
        dump.elements.emplace_back(words.word(fmt::format("the element of type {}", type)));
    }
}

void take_region_filter(Job& job, Words& words, Dump& dump) {
    dump.region_id = words.accept("none") ? "" : take_region_id(job, words);
}

void take_sort(Job& /*job*/, Words& words, Dump& dump) {
    dump.sorts_by_id = words.accept("id");
    const auto count = std::ssize(dump.columns);
    const bool by_column = !dump.sorts_by_id && !words.accept("off");
    dump.sort_column = by_column ? static_cast<int>(words.integer("the column (or id, off)", -count, count)) : 0;
}

void take_threshold(Job& job, Words& words, Dump& dump) {
    if (words.accept("none")) {
        return dump.thresholds.clear();
    }
    Threshold threshold{take_dump_columns(job, words).front(),
                        operator_at(words.choice("comparison", {"<", "<=", ">", ">=", "==", "!=", "|^"}))};
    if (words.accept("LAST")) {
        threshold.last.emplace(job.world.atoms);
    } else {
        threshold.bound = words.real("the threshold (or LAST)");
    }
    dump.thresholds.push_back(std::move(threshold));
}

void require_style(const Words& words, const Dump& dump, std::initializer_list<std::string_view> styles) {
    if (std::ranges::count(styles, dump.style->name.substr(0, dump.style->name.find('/'))) == 0) {
        words.fail(fmt::format("this keyword is for the style {}", fmt::join(styles, " or ")));
    }
}

void set_columns(const Words& words, Dump& dump, std::vector<std::string> columns) {
    dump.columns = std::move(columns);
    if (std::abs(dump.sort_column) > std::ssize(dump.columns)) {
        words.fail("this removes the column that the dump is sorted by");
    }
}

void take_unwrap(Job& /*job*/, Words& words, Dump& dump) {
    require_style(words, dump, {"dcd", "xtc"});
    const std::string suffix = words.yes_no("unwrap") ? "u" : "";
    dump.columns = {'x' + suffix, 'y' + suffix, 'z' + suffix};
}

template <double Dump::*Number>
void take_xtc_number(Job& /*job*/, Words& words, Dump& dump) {
    require_style(words, dump, {"xtc"});
    dump.*Number = words.positive("the value");
}

void take_types_as(Job& job, Words& words, Dump& dump) {
    require_style(words, dump, {"xyz", "extxyz"});
    const bool as_labels = words.choice("setting", {"numeric", "labels"}) == "labels";
    if (as_labels && !job.world.labels.is_complete(job.world.type_count())) {
        words.fail("not every atom type has a label");
    }
    for (int type = 0; type < job.world.type_count(); ++type) {
        dump.elements[type] = as_labels ? std::string(job.world.labels.of(type)) : std::to_string(type + 1);
    }
}

/// The keywords vel, forces and mass.
void take_extended_columns(Job& /*job*/, Words& words, Dump& dump) {
    require_style(words, dump, {"extxyz"});
    const std::string_view keyword = words[words.position() - 1];
    const bool is_wanted = words.yes_no(keyword);
    const auto shows = [&](std::string_view name, std::string_view column) {
        return name == keyword ? is_wanted : std::ranges::count(dump.columns, column) > 0;
    };
    set_columns(words, dump, extended_xyz_columns(shows("vel", "vx"), shows("forces", "fx"), shows("mass", "mass")));
}

void take_thermo_flag(Job& /*job*/, Words& words, Dump& dump) {
    require_style(words, dump, {"yaml"});
    dump.shows_thermo = words.yes_no("thermo");
}

/// The keywords scale and image.
void take_atom_columns(Job& /*job*/, Words& words, Dump& dump) {
    require_style(words, dump, {"atom"});
    bool scaled = dump.columns[2] == "xs", with_images = dump.columns.back() == "iz";
    const std::string_view keyword = words[words.position() - 1];
    (keyword == "scale" ? scaled : with_images) = words.yes_no(keyword);
    set_columns(words, dump, atom_style_columns(scaled, with_images));
}

template <bool Dump::*Flag>
void take_flag(Job& /*job*/, Words& words, Dump& dump) {
    dump.*Flag = words.yes_no(words[words.position() - 1]);
}

void take_hint(Job& /*job*/, Words& words, Dump& /*dump*/) { words.word("the setting"); }

struct Modifier {
    std::string_view name;
    void (*take)(Job&, Words&, Dump&);
};

constexpr Modifier modifiers[] = {
    {"append", take_flag<&Dump::appends>},
    {"balance", take_hint},
    {"buffer", take_hint},
    {"colname", [](Job&, Words& words, Dump& dump) { dump.column_style.take_heading(words, dump.columns); }},
    {"compression_level", take_hint},
    {"delay", [](Job&, Words& words, Dump& dump) { dump.delay = words.integer("the step", 0, Clock::last_step); }},
    {"element", take_elements},
    {"every", [](Job&, Words& words, Dump& dump) { dump.interval = Interval::take(words, 1); }},
    {"every/time", [](Job&, Words& words, Dump& dump) { dump.interval = {.time = words.positive("the time")}; }},
    {"fileper", take_hint},
    {"first", take_flag<&Dump::writes_first_step>},
    {"flush", take_flag<&Dump::flushes>},
    {"forces", take_extended_columns},
    {"format", [](Job&, Words& words, Dump& dump) { dump.column_style.take_format(words, dump.columns.size()); }},
    {"header", take_flag<&Dump::has_heading>},
    {"image", take_atom_columns},
    {"label", [](Job&, Words& words, Dump& dump) { dump.label = words.word("the label"); }},
    {"mass", take_extended_columns},
    {"maxfiles", [](Job&, Words& words, Dump& dump) { dump.most_files = words.integer("the number of files", -1); }},
    {"nfile", take_hint},
    {"pad",
     [](Job&, Words& words, Dump& dump) { dump.step_digits = static_cast<int>(words.integer("the width", 0, 40)); }},
    {"pbc", take_hint},  // Atoms are always wrapped.
    {"precision", take_xtc_number<&Dump::precision>},
    {"region", take_region_filter},
    {"scale", take_atom_columns},
    {"sfactor", take_xtc_number<&Dump::length_factor>},
    {"skip", [](Job&, Words& words, Dump& dump) { dump.skip_variable = words.word("the variable"); }},
    {"sort", take_sort},
    {"tfactor", take_xtc_number<&Dump::time_factor>},
    {"thermo", take_thermo_flag},
    {"thresh", take_threshold},
    {"time", take_flag<&Dump::shows_time>},
    {"triclinic/general", [](Job&, Words& words, Dump&) { words.choice("setting", {"no"}); }},
    {"types", take_types_as},
    {"units", take_flag<&Dump::shows_units>},
    {"unwrap", take_unwrap},
    {"vel", take_extended_columns},
};

void take_modifiers(Job& job, Words& words, Dump& dump) {
    if (dump.style->heading == nullptr) {
        return words.seek(words.size());
    }
    do {
        const bool is_picture = dump.style->name == "image";
        if (is_picture && words.accept("adiam")) {
            take_diameters(job, words, dump);
        } else if (is_picture && std::ranges::count(names_in<modifiers>(), words.peek()) == 0) {
            words.word("a keyword");
        } else {
            words.entry("keyword", modifiers).take(job, words, dump);
        }
    } while (!words.done());
}

void dump(Job& job, Words& words) {
    job.world.require_box();
    const std::string id = job.dumps.take_unused_id(words);
    const auto fresh = std::make_shared<Dump>();
    fresh->group = job.world.groups.take(words);
    fresh->style = &take_dump_style(words);
    fresh->interval = {words.integer("the interval", 1, Clock::last_step)};
    take_path_and_columns(job, words, *fresh);
    for (const std::shared_ptr<Dump>& other : job.dumps) {
        if (other->path == fresh->path && !fresh->path.starts_with("/dev/")) {
            words.fail_at(5, "another dump writes this file", "undump that one first, or choose another name");
        }
    }
    job.dumps.set(id, fresh);
}

void dump_modify(Job& job, Words& words) { take_modifiers(job, words, *job.dumps.take(words)); }

void undump(Job& job, Words& words) {
    job.dumps.take(words)->close();
    job.dumps.erase(words[1]);
}

void write_dump(Job& job, Words& words) {
    job.world.require_box();
    Dump once{.fresh_file_mode = OutputFile::Mode::replace};
    once.group = job.world.groups.take(words);
    once.style = &take_dump_style(words);
    take_path_and_columns(job, words, once);
    if (words.accept("modify")) {
        take_modifiers(job, words, once);
    }
    words.finish();
    if (once.style->heading != nullptr) {
        const std::unique_ptr<Output> output = make_dump_output(job, once);
        const Snapshot now = snapshot_now(job, output->needs());
        output->begin();
        output->write(now);
        once.close();
    }
}

}  // namespace

CommandTable dump_commands() {
    return {{"dump", dump, {3, dump_style_names}},
            {"dump_modify", dump_modify},
            {"undump", undump},
            {"write_dump", write_dump, {2, dump_style_names}}};
}

}  // namespace brisk::lammps

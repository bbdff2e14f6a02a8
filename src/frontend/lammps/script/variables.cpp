#include "frontend/lammps/script/variables.h"

#include <fmt/core.h>

#include <cstdlib>

#include "frontend/lammps/command.h"
#include "frontend/lammps/script/formula_reader.h"
#include "frontend/lammps/script/script.h"
#include "io/number_format.h"

namespace brisk::lammps {
namespace {

using Kind = Variable::Kind;

Variable list_of(std::vector<std::string> words) {
    const auto last = static_cast<std::int64_t>(words.size()) - 1;
    return {.kind = Kind::list, .texts = std::move(words), .last = last};
}

Variable take_list(Job& /*job*/, Words& words) {
    std::vector<std::string> values;
    do {
        values.emplace_back(words.word("a value"));
    } while (!words.done());
    return list_of(std::move(values));
}

Variable take_world(Job& job, Words& words) {
    const Variable all = take_list(job, words);
    if (all.texts.size() != job.partition.count) {
        words.fail(fmt::format("a world variable has one value for each partition, so {}, not {}", job.partition.count,
                               all.texts.size()),
                   "the flag -partition sets their number");
    }
    return list_of({all.texts[job.partition.index]});
}

Variable take_loop(Job& /*job*/, Words& words) {
    const bool has_start = words.remaining() > 1 && words[words.position() + 1] != "pad";
    const std::int64_t first = has_start ? words.integer("the first value", 0) : 1;
    const std::int64_t last = words.integer("the last value", first);
    const int digits = words.accept("pad") ? static_cast<int>(std::to_string(last).size()) : 0;
    return {.kind = Kind::loop, .position = first, .last = last, .padded_digits = digits};
}

template <Variable (*TakeAll)(Job&, Words&)>
Variable take_share(Job& job, Words& words) {
    Variable variable = TakeAll(job, words);
    variable.stride = static_cast<std::int64_t>(job.partition.count);
    if (variable.last - variable.position < variable.stride - 1) {
        words.fail(fmt::format("there are fewer values than the {} partitions", variable.stride));
    }
    variable.position += static_cast<std::int64_t>(job.partition.index);
    return variable;
}

Variable take_file(Job& /*job*/, Words& words) {
    LineReader reader{std::string(words.word("the file's name"))};
    std::vector<std::string> lines;
    while (reader.next_words()) {
        lines.push_back(reader.words().rest());
    }
    if (lines.empty()) {
        words.fail("the file holds no values");
    }
    return list_of(std::move(lines));
}

Variable take_atom_file(Job& /*job*/, Words& words) {
    LineReader reader{std::string(words.word("the file's name"))};
    Words& line = reader.words();
    Variable variable{Kind::atom_file};
    while (reader.next_words()) {
        const auto values = std::make_shared<ValuesById>();
        const std::int64_t count = line.integer("the number of atoms in the set", 0);
        line.finish();
        for (std::int64_t read = 0; read < count; ++read) {
            if (!reader.next_words()) {
                line.fail_line(fmt::format("the file ends after {} of the set's {} lines", read, count));
            }
            const std::int64_t id = line.integer("the atom ID", 1);
            (*values)[id] = line.real("the value");
        }
        variable.atom_values.push_back(values);
    }
    if (variable.atom_values.empty()) {
        words.fail("the file holds no values");
    }
    variable.last = std::ssize(variable.atom_values) - 1;
    return variable;
}

Variable take_timer(Job& job, Words& /*words*/) {
    return {.kind = Kind::internal, .number = std::make_shared<double>(job.variables.since_start.seconds())};
}

Variable take_string(Job& job, Words& words) {
    return {Kind::string, {substitute(job, std::string(words.word("the text")))}};
}

Variable take_environment(Job& /*job*/, Words& words) {
    return {Kind::environment, {std::string(words.word("the environment variable's name"))}};
}

Variable take_format(Job& job, Words& words) {
    const Kind source = job.variables.take(words).kind;
    if (source != Kind::equal && source != Kind::internal) {
        words.fail("only an equal-style or internal variable can be formatted");
    }
    const std::string name(words[words.position() - 1]);
    const std::string format(words.word("the format"));
    const NumberFormat checked(format);
    return {Kind::format, {name, format}};
}

template <Kind FormulaKind>
Variable take_formula(Job& /*job*/, Words& words) {
    const std::string formula(words.word("the formula"));
    if (!words.done()) {
        words.fail_at(words.position(), "a formula must be one word", "remove its spaces, or put it in quotes");
    }
    return {FormulaKind, {formula}};
}

Variable take_internal(Job& /*job*/, Words& words) {
    return {.kind = Kind::internal, .number = std::make_shared<double>(words.real("the value"))};
}

struct VariableStyle {
    std::string_view name;
    Variable (*take)(Job&, Words&);  ///< None for "delete".
    bool keeps_first_definition = false;
};

constexpr VariableStyle variable_styles[] = {
    {"atom", take_formula<Kind::atom>},
    {"atomfile", take_atom_file, true},
    {"delete", nullptr},
    {"equal", take_formula<Kind::equal>},
    {"file", take_file, true},
    {"format", take_format},
    {"getenv", take_environment},
    {"index", take_list, true},
    {"internal", take_internal},
    {"loop", take_loop, true},
    {"string", take_string},
    {"timer", take_timer},
    {"uloop", take_share<take_loop>, true},
    {"universe", take_share<take_list>, true},
    {"vector", take_formula<Kind::vector>},
    {"world", take_world, true},
};

void variable(Job& job, Words& words) {
    const std::string name = take_new_id(words, "variable");
    const VariableStyle& style = words.entry("style", variable_styles);
    if (style.take == nullptr) {
        return job.variables.erase(name);
    }
    const Variable* const old = job.variables.find(name);
    if (old != nullptr && style.keeps_first_definition) {
        return words.seek(words.size());
    }
    Variable fresh = style.take(job, words);
    if (old != nullptr && old->kind != fresh.kind) {
        words.fail_at(1, "this variable exists with another style",
                      fmt::format("first write: variable {} delete", name));
    }
    job.variables.set(name, std::move(fresh));
}

void next(Job& job, Words& words) {
    do {
        if (!job.variables.advance(words.word("the variable"))) {
            job.script.skip_next_jump();
        }
    } while (!words.done());
}

std::string vector_text(const std::vector<double>& values) {
    std::string text;
    for (const double value : values) {
        text += text.empty() ? "" : ",";
        append_exact(text, value);
    }
    return '[' + text + ']';
}

}  // namespace

void Variables::define_list(std::string_view name, std::vector<std::string> words) {
    if (find(name) == nullptr) {
        set(name, list_of(std::move(words)));
    }
}

bool Variables::advance(std::string_view name) {
    Variable& stepped = at(name);
    if (stepped.kind != Kind::list && stepped.kind != Kind::loop && stepped.kind != Kind::atom_file) {
        throw Error(fmt::format("variable \"{}\" has no next value, as index, loop and file variables do", name));
    }
    if (stepped.last - stepped.position < stepped.stride) {
        erase(name);
        return false;
    }
    stepped.position += stepped.stride;
    return true;
}

std::string variable_text(Job& job, std::string_view name) { return variable_text(job, name, read_between_runs(job)); }

std::string variable_text(const Job& job, std::string_view name, const FormulaReader& read) {
    const Variable& variable = job.variables.at(name);
    switch (variable.kind) {
        case Kind::list:
        case Kind::string:
            return variable.texts[variable.position];
        case Kind::loop:
            return fmt::format("{:0{}}", variable.position, variable.padded_digits);
        case Kind::environment: {
            const char* const value = std::getenv(variable.texts[0].c_str());
            return value == nullptr ? "" : value;
        }
        case Kind::format:
            return NumberFormat(variable.texts[1])(read("v_" + variable.texts[0], Shape::scalar)[0]);
        case Kind::equal:
        case Kind::internal:
            return fmt::format("{:.15g}", read("v_" + std::string(name), Shape::scalar)[0]);
        case Kind::vector:
            return vector_text(read("v_" + std::string(name), Shape::vector));
        case Kind::atom:
        case Kind::atom_file:
            break;
    }
    throw Error(fmt::format("variable \"{}\" has a value for each atom, so it cannot stand in a line", name));
}

CommandTable variable_commands() { return {{"next", next}, {"variable", variable, {2, names_in<variable_styles>}}}; }

}  // namespace brisk::lammps

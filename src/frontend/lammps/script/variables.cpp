#include "frontend/lammps/script/variables.h"

#include <fmt/core.h>

#include <cstdlib>

#include "frontend/lammps/command.h"
#include "frontend/lammps/formula/formula.h"
#include "frontend/lammps/formula/snapshot.h"
#include "frontend/lammps/script/script.h"
#include "io/number_format.h"

namespace brisk::lammps {
namespace {

using Kind = Variable::Kind;

Variable list_of(std::vector<std::string> words) {
    const auto last = static_cast<std::int64_t>(words.size()) - 1;
    return {.kind = Kind::list, .texts = std::move(words), .last = last};
}

Variable take_list(Session& /*session*/, Words& words) {
    std::vector<std::string> values;
    do {
        values.emplace_back(words.word("a value"));
    } while (!words.done());
    return list_of(std::move(values));
}

Variable take_world(Session& /*session*/, Words& words) {
    Variable variable = list_of({std::string(words.word("the value"))});
    if (!words.done()) {
        words.fail_at(words.position(), "a world variable has one value for each partition, and Brisk runs one");
    }
    return variable;
}

Variable take_loop(Session& /*session*/, Words& words) {
    const bool has_start = words.remaining() > 1 && words[words.position() + 1] != "pad";
    const std::int64_t first = has_start ? words.integer("the first value", 0) : 1;
    const std::int64_t last = words.integer("the last value", first);
    const int digits = words.accept("pad") ? static_cast<int>(std::to_string(last).size()) : 0;
    return {.kind = Kind::loop, .position = first, .last = last, .padded_digits = digits};
}

Variable take_file(Session& /*session*/, Words& words) {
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

Variable take_string(Session& session, Words& words) {
    return {Kind::string, {substitute(session, std::string(words.word("the text")))}};
}

Variable take_environment(Session& /*session*/, Words& words) {
    return {Kind::environment, {std::string(words.word("the environment variable's name"))}};
}

Variable take_format(Session& session, Words& words) {
    const Kind source = session.variables.take(words).kind;
    if (source != Kind::equal && source != Kind::internal) {
        words.fail("only an equal-style or internal variable can be formatted");
    }
    const std::string name(words[words.position() - 1]);
    const std::string format(words.word("the format"));
    const NumberFormat checked(format);
    return {Kind::format, {name, format}};
}

template <Kind FormulaKind>
Variable take_formula(Session& /*session*/, Words& words) {
    const std::string formula(words.word("the formula"));
    if (!words.done()) {
        words.fail_at(words.position(), "a formula must be one word", "remove its spaces, or put it in quotes");
    }
    return {FormulaKind, {formula}};
}

Variable take_internal(Session& /*session*/, Words& words) {
    return {.kind = Kind::internal, .number = std::make_shared<double>(words.real("the value"))};
}

struct VariableStyle {
    std::string_view name;
    Variable (*take)(Session&, Words&);  ///< None for "delete".
    bool keeps_first_definition = false;
};

constexpr VariableStyle variable_styles[] = {
    {"atom", take_formula<Kind::atom>},
    {"delete", nullptr},
    {"equal", take_formula<Kind::equal>},
    {"file", take_file, true},
    {"format", take_format},
    {"getenv", take_environment},
    {"index", take_list, true},
    {"internal", take_internal},
    {"loop", take_loop, true},
    {"string", take_string},
    {"uloop", take_loop, true},
    {"universe", take_list, true},
    {"vector", take_formula<Kind::vector>},
    {"world", take_world, true},
};

void variable(Session& session, Words& words) {
    const std::string name = take_new_id(words, "variable");
    const VariableStyle& style = words.entry("style", variable_styles);
    if (style.take == nullptr) {
        return session.variables.erase(name);
    }
    const Variable* const old = session.variables.find(name);
    if (old != nullptr && style.keeps_first_definition) {
        return words.seek(words.size());
    }
    Variable fresh = style.take(session, words);
    if (old != nullptr && old->kind != fresh.kind) {
        words.fail_at(1, "this variable exists with another style",
                      fmt::format("first write: variable {} delete", name));
    }
    session.variables.set(name, std::move(fresh));
}

void next(Session& session, Words& words) {
    do {
        Variable& stepped = session.variables.take(words);
        if (stepped.kind != Kind::list && stepped.kind != Kind::loop) {
            words.fail("only index, loop, file, universe and uloop variables have a next value");
        }
        if (stepped.position == stepped.last) {
            session.variables.erase(words[words.position() - 1]);
            session.script.skip_next_jump();
        } else {
            ++stepped.position;
        }
    } while (!words.done());
}

std::string vector_text(Session& session, const std::string& reference) {
    std::string text;
    const Quantity vector = compile_formula({session, Shape::vector}, reference);
    const Snapshot now = snapshot_now(session, vector.needs);
    const Values values = vector.evaluate(now);
    for (std::size_t index = 0; index < values.size; ++index) {
        text += text.empty() ? "" : ",";
        append_exact(text, values[index]);
    }
    return '[' + text + ']';
}

}  // namespace

void Variables::define_list(std::string_view name, std::vector<std::string> words) {
    if (find(name) == nullptr) {
        set(name, list_of(std::move(words)));
    }
}

std::string variable_text(Session& session, std::string_view name) {
    const Variable& variable = session.variables.at(name);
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
            if (session.variables.at(variable.texts[0]).kind == Kind::format) {
                throw Error(fmt::format("variable \"{}\" formats another format variable", name));
            }
            return NumberFormat(variable.texts[1])(evaluate_now(session, "v_" + variable.texts[0]));
        case Kind::equal:
        case Kind::internal:
            return fmt::format("{:.15g}", evaluate_now(session, "v_" + std::string(name)));
        case Kind::vector:
            return vector_text(session, "v_" + std::string(name));
        case Kind::atom:
            break;
    }
    throw Error(fmt::format("variable \"{}\" has a value for each atom, so it cannot stand in a line", name));
}

CommandTable variable_commands() { return {{"next", next}, {"variable", variable, {2, names_in<variable_styles>}}}; }

}  // namespace brisk::lammps

#include "frontend/gromacs/input/mdp_file.h"

#include <fmt/core.h>

#include <utility>

#include "base/text.h"
#include "io/line_reader.h"

namespace brisk::gromacs {
namespace {

/// After the key and the equals sign.
constexpr std::size_t first_value = 2;

std::string current_key(std::string_view key) {
    static constexpr std::pair<std::string_view, std::string_view> renamed[] = {
        {"unconstrainedstart", "continuation"},
        {"verletbufferdrift", "verletbuffertolerance"},
        {"nstxtcout", "nstxoutcompressed"},
        {"xtcgrps", "compressedxgrps"},
        {"xtcprecision", "compressedxprecision"}};
    std::string plain = plain_key(key);
    for (const auto& [old, current] : renamed) {
        if (plain == old) {
            return std::string(current);
        }
    }
    return plain;
}

}  // namespace

MdpFile::MdpFile(const std::string& path, Problems& problems) : problems_(problems), places_{.file = path} {
    LineReader lines(path);
    while (lines.next_line()) {
        const std::string_view text = lines.line();
        problems_.attempt([&] { add_line(lines.line_number(), trimmed(text.substr(0, text.find(';')))); });
    }
}

void MdpFile::add_line(std::int64_t number, std::string_view text) {
    if (text.empty()) {
        return;
    }
    Words line(places_.file, {.comment = ';'});
    const std::size_t equals = text.find('=');
    if (equals == std::string_view::npos) {
        line.assign(number, text);
        line.fail_line("this line has no \"=\"", "write key = value; a comment starts with \";\"");
    }
    line.assign(number, fmt::format("{} = {}", trimmed(text.substr(0, equals)), trimmed(text.substr(equals + 1))));
    if (line.size() < first_value || line[1] != "=") {
        line.fail_line("there must be one key before the \"=\"", "a comment starts with \";\"");
    }
    if (line.size() == first_value) {
        return;
    }
    const std::string key = current_key(line[0]);
    if (const auto [earlier, is_new] = places_.lines.emplace(key, number); !is_new) {
        line.fail_at(0, fmt::format("{} was already set on line {}", line[0], earlier->second), "keep one of the two");
    }
    entries_.emplace(key, Entry{std::move(line)});
}

void MdpFile::read(std::string_view key, const std::function<void(Words&)>& parse) {
    known_keys_.push_back(key);
    const auto found = entries_.find(plain_key(key));
    if (found == entries_.end()) {
        return;
    }
    found->second.is_known = true;
    Words& line = found->second.line;
    line.set_subject(key);
    line.seek(first_value);
    problems_.attempt([&] {
        parse(line);
        line.finish();
    });
}

void MdpFile::real(std::string_view key, double& value) {
    read(key, [&](Words& line) { value = line.real("the value"); });
}

void MdpFile::yes_no(std::string_view key, bool& value) {
    static constexpr Choice<bool> answers[] = {{"no", false}, {"yes", true}, {"false", false}, {"true", true}};
    choice(key, answers, value);
}

std::vector<double> MdpFile::reals(std::string_view key) {
    std::vector<double> values;
    read(key, [&](Words& line) {
        values.resize(line.remaining());
        for (double& value : values) {
            value = line.real("each value");
        }
    });
    return values;
}

std::vector<std::string> MdpFile::words(std::string_view key) {
    std::vector<std::string> values;
    read(key, [&](Words& line) {
        while (!line.done()) {
            values.emplace_back(line.word("a name"));
        }
    });
    return values;
}

std::size_t MdpFile::index_among(std::string_view key, const std::vector<std::string_view>& names) {
    std::size_t index = names.size();
    read(key, [&](Words& line) {
        const std::string_view given = line.word("the value");
        index = std::ranges::find(names, plain_key(given), plain_key) - names.begin();
        if (index == names.size()) {
            line.fail(fmt::format("unknown value \"{:.60}\"", given), suggest_name(given, names));
        }
    });
    return index;
}

void MdpFile::refuse(std::string_view key, std::string_view feature) {
    read(key, [&](Words& line) {
        const std::string setting = fmt::format("{} = {:.60}", key, line.rest());
        report(Severity::unsupported, key,
               (feature.empty() ? setting : fmt::format("{} ({})", feature, setting)) + " is not supported");
    });
}

void MdpFile::report(Severity severity, std::string_view key, std::string_view text) {
    problems_.add(severity, places_.of(key), text);
}

void MdpFile::ignore(std::string_view keys) {
    Words list;
    list.assign(0, keys);
    while (!list.done()) {
        const std::string pattern = plain_key(list.word("a key"));
        for (auto& [key, entry] : entries_) {
            entry.is_known |=
                pattern.ends_with('*') ? key.starts_with(pattern.substr(0, pattern.size() - 1)) : key == pattern;
        }
    }
}

void MdpFile::finish() {
    for (const auto& keyed : entries_) {
        const Words& line = keyed.second.line;
        if (!keyed.second.is_known) {
            problems_.attempt(
                [&] {
                    line.fail_at(0, fmt::format("unknown key \"{:.60}\"", line[0]), suggest_name(line[0], known_keys_));
                },
                Severity::warning);
        }
    }
}

}  // namespace brisk::gromacs

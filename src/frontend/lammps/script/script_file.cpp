#include "frontend/lammps/script/script_file.h"

#include "base/text.h"

namespace brisk::lammps {
namespace {

constexpr std::string_view triple_quote = R"(""")";

bool has_unpaired_triple_quote(std::string_view text) {
    bool unpaired = false;
    for (std::size_t at = text.find(triple_quote); at != std::string_view::npos;
         at = text.find(triple_quote, at + triple_quote.size())) {
        unpaired = !unpaired;
    }
    return unpaired;
}

}  // namespace

Words ScriptLine::split(std::string_view command) const {
    Words words(file, {.comment = 0, .quotes = true});
    words.assign(number, command);
    return words;
}

std::optional<ScriptLine> ScriptFile::line(std::size_t index) {
    while (index >= lines_.size()) {
        if (!read_line()) {
            return std::nullopt;
        }
    }
    return lines_[index];
}

bool ScriptFile::read_line() {
    if (!reader_ || !reader_->next_line()) {
        reader_.reset();
        return false;
    }
    ScriptLine joined{name_, reader_->line_number()};
    bool in_triple_quotes = false;
    do {
        const std::string& part = reader_->line();
        const std::string_view kept = std::string_view(part).substr(0, part.find_last_not_of(" \t\f\v") + 1);
        in_triple_quotes = in_triple_quotes != has_unpaired_triple_quote(kept);
        joined.text += kept;
        if (kept.ends_with('&')) {
            joined.text.pop_back();
        } else if (in_triple_quotes) {
            joined.text += '\n';
        } else {
            break;
        }
    } while (reader_->next_line());
    lines_.push_back(std::move(joined));
    return true;
}

std::optional<std::size_t> ScriptFile::find_label(std::string_view label) {
    constexpr std::string_view command = "label";
    for (std::size_t index = 0; index < lines_.size() || read_line(); ++index) {
        const std::string_view text = trimmed(lines_[index].text);
        if (text.starts_with(command)) {
            const Words words = lines_[index].split(without_comment(text));
            if (words.size() > 1 && words[0] == command && words[1] == label) {
                return index;
            }
        }
    }
    return std::nullopt;
}

std::size_t skip_quoted(std::string_view text, std::size_t at) {
    if (text[at] != '"' && text[at] != '\'') {
        return at + 1;
    }
    const std::string_view quote = text.substr(at, text.substr(at).starts_with(triple_quote) ? 3 : 1);
    const std::size_t close = text.find(quote, at + quote.size());
    return close == std::string_view::npos ? at + 1 : close + quote.size();
}

std::string_view without_comment(std::string_view text) {
    std::size_t at = 0;
    while (at < text.size() && text[at] != '#') {
        at = skip_quoted(text, at);
    }
    return text.substr(0, at);
}

}  // namespace brisk::lammps

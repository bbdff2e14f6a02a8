#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "base/memory.h"

namespace brisk {

/// An Error whose message already names a file and line.
class InputError : public Error {
public:
    using Error::Error;
};

/// How a text format splits a line.
struct Syntax {
    char comment = '#';   ///< Starts a comment; zero for none.
    bool quotes = false;  ///< Whether '...', "..." and """...""" each make one word.
};

/// One line of any text format, split into words that are taken from left to right. It knows where it came from, so
/// each complaint shows file, line and word. `what` names the thing expected, as in "the cut-off".
class Words {
public:
    explicit Words(std::string file = {}, Syntax syntax = {}) : file_(std::move(file)), syntax_(syntax) {}

    /// Starts on another line of the file.
    void assign(std::int64_t line_number, std::string_view text);
    /// The command or section that messages start with.
    void set_subject(std::string_view subject) { subject_ = subject; }

    std::string location() const;
    std::int64_t line_number() const { return line_number_; }
    const std::string& text() const { return text_; }
    std::string_view comment() const;

    std::size_t size() const { return words_.size(); }
    std::string_view operator[](std::size_t index) const {
        return {text_.data() + words_[index].start, words_[index].length};
    }
    std::size_t position() const { return next_; }
    void seek(std::size_t index) { next_ = index; }
    std::size_t remaining() const { return size() - next_; }
    bool done() const { return next_ >= size(); }
    /// The next word, without taking it; empty at the end.
    std::string_view peek() const { return done() ? std::string_view{} : (*this)[next_]; }

    /// Takes the next word if it is `keyword`.
    bool accept(std::string_view keyword);
    std::string_view word(std::string_view what);
    /// Takes all remaining words, joined by single spaces.
    std::string rest();
    double real(std::string_view what);
    double positive(std::string_view what);
    double non_negative(std::string_view what);
    std::int64_t integer(std::string_view what, std::int64_t least = std::numeric_limits<std::int64_t>::min(),
                         std::int64_t most = std::numeric_limits<std::int64_t>::max());
    /// Also on, off, true, false, 1 and 0.
    bool yes_no(std::string_view what);

    /// Takes one of `names`. `kind` has no article, as in "keyword".
    std::string_view choice(std::string_view kind, std::initializer_list<std::string_view> names);

    /// Takes the `name` of one of a table's entries.
    template <class Table>
    const auto& entry(std::string_view kind, const Table& table) {
        std::vector<std::string_view> names;
        names.reserve(std::size(table));
        for (const auto& row : table) {
            names.emplace_back(row.name);
        }
        return std::data(table)[index_among(kind, names)];
    }

    /// Refuses any word that is left.
    void finish() const;

    /// Runs `action`, and makes this line the place of any error that has none yet.
    template <class Action>
    void blame(const Action& action) const {
        try {
            action();
        } catch (const InputError&) {
            throw;
        } catch (const Error& error) {
            fail_line(error.what());
        } catch (const MemoryShortage& shortage) {
            fail_line(shortage.what());
        }
    }

    /// Points at the word taken last.
    [[noreturn]] void fail(std::string_view problem, std::string_view advice = {}) const;
    /// Points at a word, or past the end of the line.
    [[noreturn]] void fail_at(std::size_t index, std::string_view problem, std::string_view advice = {}) const;
    /// Shows the line without pointing.
    [[noreturn]] void fail_line(std::string_view problem, std::string_view advice = {}) const;

private:
    struct Extent {
        std::size_t start, length;
    };

    std::size_t split_quoted(std::size_t start);
    std::size_t index_among(std::string_view kind, std::span<const std::string_view> names);
    [[noreturn]] void fail_number(std::string_view what, std::string_view expected) const;
    [[noreturn]] void fail_over(Extent marked, std::string_view problem, std::string_view advice) const;

    std::string file_;
    Syntax syntax_;
    std::string subject_;
    std::int64_t line_number_ = 0;
    std::string text_;
    std::vector<Extent> words_;
    std::size_t comment_start_ = 0;
    std::size_t next_ = 0;
};

}  // namespace brisk

#include <gtest/gtest.h>

#include <map>
#include <set>

#include "frontend/lammps/command.h"
#include "frontend/lammps/script/condition.h"
#include "frontend/lammps/script/script_file.h"

namespace brisk::lammps {
namespace {

TEST(Condition, ComparesNumbersAndWords) {
    for (const char* text :
         {"1", "1.0==1", "-2 < -1", "fcc == fcc", "a/b.c != x", "0 && 0 || 1", "!(1 > 2)", "1 |^ 0"}) {
        EXPECT_TRUE(condition_holds(text)) << text;
    }
    for (const char* text : {"0", "2 <= 1", "fcc == bcc", "0 && (0 || 1)", "!2", "1 |^ 1"}) {
        EXPECT_FALSE(condition_holds(text)) << text;
    }
}

TEST(Condition, RefusesWhatItCannotDecide) {
    for (const char* text : {"", "yes", "a < b", "a == 1", "1+1 == 2", "(1", "1 2", "1 = 1"}) {
        EXPECT_THROW(condition_holds(text), Error) << text;
    }
    EXPECT_THROW(condition_holds(std::string(100'000, '(')), Error);
}

TEST(WithoutComment, SparesQuotedHashes) {
    EXPECT_EQ(without_comment("print 'a # b' # it's c"), "print 'a # b' ");
    EXPECT_EQ(without_comment(R"(print """ " # """#)"), R"(print """ " # """)");
}

/// The words in backquotes.
std::set<std::string> quoted_in(std::string_view text) {
    std::set<std::string> words;
    for (std::size_t open = text.find('`'); open != std::string_view::npos;) {
        const std::size_t close = text.find('`', open + 1);
        words.emplace(text.substr(open + 1, close - open - 1));
        open = text.find('`', close + 1);
    }
    return words;
}

std::set<std::string> quoted_in_page(const std::string& page) {
    std::set<std::string> words;
    for (LineReader lines(BRISK_DOCS + page); lines.next_line();) {
        words.merge(quoted_in(lines.line()));
    }
    return words;
}

TEST(Manual, ListsExactlyTheRegisteredCommandsAndEveryStyle) {
    LineReader manual(BRISK_DOCS "/lammps.md");
    while (manual.next_line() && manual.line() != "## Commands") {
    }
    std::map<std::string, std::set<std::string>> documented;
    while (manual.next_line() && !manual.line().starts_with("## ")) {
        const std::string_view row = manual.line();
        if (row.starts_with("| `")) {
            const std::size_t bar = row.find('|', 1);
            for (const std::string& name : quoted_in(row.substr(0, bar))) {
                const bool is_on_own_page = row.find("(lammps-styles.md)") != std::string_view::npos;
                documented[name] = is_on_own_page ? quoted_in_page("/lammps-styles.md") : quoted_in(row.substr(bar));
            }
        }
    }

    for (const Command& command : all_commands()) {
        const auto row = documented.extract(std::string(command.name));
        ASSERT_TRUE(row) << command.name << " is not in the table, or is registered twice";
        // The manual gives pair styles as parts that combine.
        if (command.style.names != nullptr && command.name != "pair_style") {
            for (const std::string_view style : command.style.names()) {
                EXPECT_TRUE(row.mapped().contains(std::string(style))) << command.name << ' ' << style;
            }
        }
    }
    for (const auto& [name, notes] : documented) {
        ADD_FAILURE() << name << " is in the table, but is no command";
    }
}

}  // namespace
}  // namespace brisk::lammps

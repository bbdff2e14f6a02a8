#include "base/words.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace brisk {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

Words split(std::string_view text, Syntax syntax = {}) {
    Words words("in.test", syntax);
    words.assign(14, text);
    return words;
}

TEST(Words, SplitsAtBlanksAndStopsAtAComment) {
    Words words = split(" a\tbc  1#rest of it ");
    EXPECT_EQ(words.rest(), "a bc 1");
    EXPECT_EQ(words.comment(), "rest of it");
}

TEST(Words, QuotesMakeOneWord) {
    const Words words = split(R"(a "b # 'c'" '' """d "e" f""" g'h)", {.quotes = true});
    ASSERT_EQ(words.size(), 5);
    EXPECT_EQ(words[1], "b # 'c'");
    EXPECT_EQ(words[2], "");
    EXPECT_EQ(words[3], "d \"e\" f");
    EXPECT_EQ(words[4], "g'h");
}

TEST(Words, RefusesBrokenQuotes) {
    EXPECT_THAT([] { split("a 'b", {.quotes = true}); }, ThrowsMessage<InputError>(HasSubstr("never closed")));
    EXPECT_THAT([] { split("'a'b", {.quotes = true}); }, ThrowsMessage<InputError>(HasSubstr("must end its word")));
}

TEST(Words, AnErrorSaysWhereWhatAndWhatToDo) {
    Words words = split("pair_coeff\t1,0 2");
    words.set_subject(words.word("the command"));
    EXPECT_THAT([&] { Words(words).real("epsilon"); },
                ThrowsMessage<InputError>("in.test:14: pair_coeff: epsilon must be a number, but is \"1,0\"\n"
                                          "    pair_coeff 1,0 2\n"
                                          "               ^^^ write decimals with a point: 1.0"));
}

TEST(Words, ChecksRangesMissingWordsAndLeftovers) {
    EXPECT_EQ(split("3").integer("n", 1, 3), 3);
    EXPECT_THAT([] { split("4").integer("n", 1, 3); }, ThrowsMessage<InputError>(HasSubstr("from 1 to 3, but is 4")));
    EXPECT_THAT([] { split("").real("n"); }, ThrowsMessage<InputError>(HasSubstr("n is missing")));
    EXPECT_THAT([] { split("0").positive("n"); }, ThrowsMessage<InputError>(HasSubstr("above zero")));
    EXPECT_THAT([] { split("x").finish(); }, ThrowsMessage<InputError>(HasSubstr("one word too many")));
}

TEST(Words, AMessageStaysShortOnAHugeLine) {
    const Words words = split(std::string(100'000, 'a') + " wrong " + std::string(100'000, 'b'));
    EXPECT_THAT(
        [&] { words.fail_at(1, "no"); },
        ThrowsMessage<InputError>(testing::ResultOf(
            [](const std::string& text) { return text.size() < 400 && text.find("wrong") != std::string::npos; },
            true)));
}

}  // namespace
}  // namespace brisk

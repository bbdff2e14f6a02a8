#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>

#include "io/line_reader.h"
#include "io/output_file.h"
#include "io/write_lines.h"

namespace brisk {
namespace {

namespace fs = std::filesystem;
using Mode = OutputFile::Mode;
using testing::ElementsAre;

class Files : public testing::Test {
protected:
    Files() { fs::create_directories(folder_); }
    ~Files() override { fs::remove_all(folder_); }

    std::string write(const std::string& name, std::string_view text, Mode mode = Mode::truncate) const {
        OutputFile file(folder_ / name, mode);
        file.write(text);
        file.close();
        return folder_ / name;
    }

    static std::vector<std::string> lines_of(const std::string& path) {
        std::vector<std::string> lines;
        for (LineReader reader(path); reader.next_line();) {
            lines.push_back(reader.line());
        }
        return lines;
    }

    const fs::path folder_ = fs::path(testing::TempDir()) / ("brisk-files-" + std::to_string(getpid()));
};

TEST_F(Files, EveryKindOfLineEndingIsOneLine) {
    EXPECT_THAT(lines_of(write("a", "\ufeffa\r\nb\n\nc\rd")), ElementsAre("a", "b", "", "c", "d"));
}

TEST_F(Files, ALineEndingMayStraddleTwoReads) {
    const std::string long_line((1 << 16) - 1, 'x');
    EXPECT_THAT(lines_of(write("a", long_line + "\r\ny")), ElementsAre(long_line, "y"));
}

TEST_F(Files, GzipIsWrittenAndReadAndItsTruncationIsNoticed) {
    const std::string path = write("a.gz", std::string(10'000, 'x') + "\ny\n");
    EXPECT_LT(fs::file_size(path), 1000);
    EXPECT_THAT(lines_of(path), ElementsAre(std::string(10'000, 'x'), "y"));
    fs::resize_file(path, fs::file_size(path) - 10);
    EXPECT_THROW(lines_of(path), Error);
}

TEST_F(Files, BinaryContentIsRefused) { EXPECT_THROW(lines_of(write("a", {"a\0b\0", 4})), Error); }

TEST_F(Files, AppendingKeepsTheOldLines) {
    write("a", "1\n");
    EXPECT_THAT(lines_of(write("a", "2\n", Mode::append)), ElementsAre("1", "2"));
}

TEST_F(Files, AnAbandonedReplacementLeavesTheOldFileAndNothingElse) {
    const std::string path = write("a", "old\n");
    OutputFile(path, Mode::replace).write("new\n");
    EXPECT_THAT(lines_of(path), ElementsAre("old"));
    EXPECT_EQ(std::distance(fs::directory_iterator(folder_), {}), 1);
}

TEST_F(Files, ReplacingGoesThroughALinkAndKeepsPermissions) {
    const std::string target = write("a", "old\n");
    fs::permissions(target, fs::perms::owner_read | fs::perms::owner_write);
    fs::create_symlink(target, folder_ / "link");
    write("link", "new\n", Mode::replace);
    EXPECT_THAT(lines_of(target), ElementsAre("new"));
    EXPECT_EQ(fs::status(target).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(Files, LinesKeepTheirOrderOnAnyNumberOfThreads) {
    for (const auto& [count, threads] : {std::pair(0, 2), {1, 2}, {8192, 2}, {8193, 1}, {50'000, 3}, {50'000, 99}}) {
        OutputFile file(folder_ / "a", Mode::truncate);
        write_lines(file, count, threads, [](std::string& text, std::size_t n) { text += std::to_string(n) + '\n'; });
        file.close();
        const std::vector<std::string> lines = lines_of(folder_ / "a");
        ASSERT_EQ(lines.size(), count);
        for (int line = 0; line < count; ++line) {
            ASSERT_EQ(lines[line], std::to_string(line));
        }
    }
}

}  // namespace
}  // namespace brisk

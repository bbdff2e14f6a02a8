#include "io/checkpoint.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <iterator>

#include "base/error.h"

namespace brisk {
namespace {

class CheckpointFile : public testing::Test {
protected:
    CheckpointFile() {
        sample_.set("counts", Checkpoint::Integers{-1, std::int64_t{1} << 40});
        sample_.set("values", Checkpoint::Reals{0.1, -1e300, 0});
        sample_.set("words", Checkpoint::Texts{"", "two\nlines"});
        sample_.set("nothing", Checkpoint::Reals{});
        sample_.write(path_);
    }
    ~CheckpointFile() override {
        std::filesystem::remove(path_);
        std::filesystem::remove(previous_);
    }

    std::string contents() const {
        std::ifstream file(path_, std::ios::binary);
        return {std::istreambuf_iterator<char>(file), {}};
    }

    /// Goes through a file of its own, since some file systems flush one that is written over.
    void read_from(const std::string& bytes) const {
        std::filesystem::remove(previous_);
        std::ofstream(previous_, std::ios::binary) << bytes;
        Checkpoint::read(previous_, "test");
    }

    Checkpoint sample_{"test"};
    const std::string path_ = testing::TempDir() + "brisk-checkpoint-" + std::to_string(getpid()) + ".gz";
    const std::string previous_ = path_ + ".previous";
};

TEST_F(CheckpointFile, KeepsEverySectionAndChecksWhatIsAsked) {
    const Checkpoint file = Checkpoint::read(path_, "test");
    EXPECT_EQ(file.integers("counts"), sample_.integers("counts"));
    EXPECT_EQ(file.reals("values"), sample_.reals("values"));
    EXPECT_EQ(file.texts("words"), sample_.texts("words"));
    EXPECT_TRUE(file.reals("nothing").empty());
    EXPECT_THROW(file.reals("counts"), Error);
    EXPECT_THROW(file.reals("values", 2), Error);
    EXPECT_THROW(file.reals("others"), Error);
    EXPECT_THROW(file.integers_within("counts", 0, 1), Error);
    EXPECT_THROW(Checkpoint::read(path_, "other"), Error);
}

TEST_F(CheckpointFile, AnyFlippedBitAndAnyOtherLengthAreRefused) {
    const std::string good = contents();
    EXPECT_NO_THROW(read_from(good));
    for (std::size_t bit = 0; bit < 8 * good.size(); ++bit) {
        std::string bad = good;
        bad[bit / 8] = static_cast<char>(bad[bit / 8] ^ (1 << bit % 8));
        EXPECT_THROW(read_from(bad), Error) << "bit " << bit;
    }
    for (std::size_t size = 0; size < good.size(); ++size) {
        EXPECT_THROW(read_from(good.substr(0, size)), Error) << size << " bytes";
    }
    EXPECT_THROW(read_from(good + '\0'), Error);
}

TEST_F(CheckpointFile, ThePreviousOneIsKept) {
    for (const std::int64_t step : {1, 2}) {
        sample_.set_integer("step", step);
        sample_.write(path_, previous_);
    }
    EXPECT_EQ(Checkpoint::read(previous_, "test").integer("step", 0, 9), 1);
    EXPECT_EQ(Checkpoint::read(path_, "test").integer("step", 0, 9), 2);
}

}  // namespace
}  // namespace brisk

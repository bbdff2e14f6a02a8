#include "backend/gpu/cuda/kernel_cache.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace brisk::gpu {
namespace {

namespace fs = std::filesystem;

class KernelCache : public testing::Test {
protected:
    void SetUp() override { setenv("BRISK_CACHE", folder.c_str(), 1); }
    void TearDown() override {
        unsetenv("BRISK_CACHE");
        fs::remove_all(folder);
    }

    std::string fetch(const std::string& key) {
        return cached_binary(key, [&] {
            ++compilations;
            return "code for " + key;
        });
    }

    fs::path folder = fs::path(testing::TempDir()) / ("brisk-cache-" + std::to_string(getpid()));
    int compilations = 0;
};

TEST_F(KernelCache, CompilesEachKeyOnce) {
    for (const std::string key : {"a", "b", "a", "b"}) {
        EXPECT_EQ(fetch(key), "code for " + key);
    }
    EXPECT_EQ(compilations, 2);
}

TEST_F(KernelCache, ReplacesADamagedFile) {
    fetch("a");
    const fs::path file = *fs::directory_iterator(folder);
    fs::resize_file(file, fs::file_size(file) - 1);
    EXPECT_EQ(fetch("a"), "code for a");
    EXPECT_EQ(fetch("a"), "code for a");
    EXPECT_EQ(compilations, 2);
}

TEST_F(KernelCache, WorksWhereItCannotWrite) {
    std::ofstream(folder) << "a file in the folder's place";
    EXPECT_EQ(fetch("a"), "code for a");
}

}  // namespace
}  // namespace brisk::gpu

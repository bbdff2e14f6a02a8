#include "io/xdr.h"

#include <gtest/gtest.h>

#include "base/error.h"

namespace brisk {
namespace {

TEST(Xdr, ValuesAreBigEndianAndPadded) {
    XdrWriter writer;
    writer.int32(-2);
    writer.float32(1);
    writer.string("abcde");
    writer.real(0.1, 8);
    EXPECT_EQ(writer.bytes().substr(0, 20), std::string("\xff\xff\xff\xfe\x3f\x80\0\0\0\0\0\5abcde\0\0\0", 20));

    XdrReader reader(writer.bytes());
    EXPECT_EQ(reader.int32(), -2);
    EXPECT_EQ(reader.real(4), 1);
    EXPECT_EQ(reader.string(), "abcde");
    EXPECT_EQ(reader.float64(), 0.1);
    EXPECT_THROW(reader.int32(), Error);
}

TEST(Xdr, ACountMustFitWhatIsLeft) {
    const std::string bytes("\0\0\0\2........", 12);
    EXPECT_EQ(XdrReader(bytes).count(4), 2);
    EXPECT_THROW(XdrReader(bytes).count(5), Error);
    EXPECT_THROW(XdrReader("\xff\xff\xff\xff").count(1), Error);
}

}  // namespace
}  // namespace brisk

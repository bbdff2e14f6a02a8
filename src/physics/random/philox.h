// Counter-based random numbers: Philox 4x32-10, by Salmon, Moraes, Dror and Shaw (2011). A number depends only on seed,
// stream, step and index, so it is the same on every back end and after a restart.
// This text is compiled as C++, CUDA and OpenCL C, so it is plain C.
#ifndef BRISK_PHILOX_H
#define BRISK_PHILOX_H

#if defined(__CUDACC_RTC__) || defined(__OPENCL_VERSION__)
#define BRISK_RANDOM_FUNCTION FUNCTION
#else
#include <cmath>
#define BRISK_RANDOM_FUNCTION inline
namespace brisk {
using std::cos;
using std::log;
using std::sin;
using std::sqrt;
#endif

enum RandomStream {
    stream_velocities,  ///< The index is an atom's place in the System.
    stream_friction,    ///< The same. An atom's noise is the first three of its normal numbers.
    stream_coupling,    ///< For thermostat and barostat, which choose the indices.
    /// Noise variable k of a step program is number k % 4 of the draw from stream `stream_program + k / 4`. The index
    /// is the atom's place in the System, the body's number, or zero, by the scope of the pass.
    stream_program,
};

struct RandomBits {
    unsigned word[4];
};

struct RandomNormals {
    double value[4];
};

struct RandomSingleNormals {
    float value[4];
};

BRISK_RANDOM_FUNCTION struct RandomBits random_bits(unsigned long seed, unsigned stream, long step, unsigned index) {
    struct RandomBits bits = {{index, stream, (unsigned)step, (unsigned)((unsigned long)step >> 32)}};
    unsigned low_key = (unsigned)seed;
    unsigned high_key = (unsigned)(seed >> 32);
    for (int pass = 0; pass < 10; ++pass) {
        const unsigned long first = (unsigned long)bits.word[0] * 0xD2511F53U;
        const unsigned long second = (unsigned long)bits.word[2] * 0xCD9E8D57U;
        bits.word[0] = (unsigned)(second >> 32) ^ bits.word[1] ^ low_key;
        bits.word[1] = (unsigned)second;
        bits.word[2] = (unsigned)(first >> 32) ^ bits.word[3] ^ high_key;
        bits.word[3] = (unsigned)first;
        low_key += 0x9E3779B9U;
        high_key += 0xBB67AE85U;
    }
    return bits;
}

/// Strictly between 0 and 1.
BRISK_RANDOM_FUNCTION double random_fraction(unsigned word) { return ((double)word + 0.5) * (1.0 / 4294967296.0); }

/// Four standard normal numbers, by the Box-Muller transform.
BRISK_RANDOM_FUNCTION struct RandomNormals random_normals(unsigned long seed, unsigned stream, long step,
                                                          unsigned index) {
    const struct RandomBits bits = random_bits(seed, stream, step, index);
    struct RandomNormals normals;
    for (int k = 0; k < 4; k += 2) {
        const double radius = sqrt(-2.0 * log(random_fraction(bits.word[k])));
        const double angle = 6.283185307179586 * (random_fraction(bits.word[k + 1]) - 0.5);
        normals.value[k] = radius * cos(angle);
        normals.value[k + 1] = radius * sin(angle);
    }
    return normals;
}

/// The same numbers in single precision.
BRISK_RANDOM_FUNCTION struct RandomSingleNormals random_single_normals(unsigned long seed, unsigned stream, long step,
                                                                       unsigned index) {
    const struct RandomBits bits = random_bits(seed, stream, step, index);
    const float unit = 1.0F / 4294967296.0F;
    struct RandomSingleNormals normals;
    for (int k = 0; k < 4; k += 2) {
        const float radius = sqrt(-2.0F * log(((float)bits.word[k] + 0.5F) * unit));
        const float angle = 6.2831853F * ((float)bits.word[k + 1] * unit - 0.5F);
        normals.value[k] = radius * cos(angle);
        normals.value[k + 1] = radius * sin(angle);
    }
    return normals;
}

BRISK_RANDOM_FUNCTION double random_normal(unsigned long seed, unsigned stream, long step, unsigned index) {
    return random_normals(seed, stream, step, index).value[0];
}

/// Not independent of the normal numbers with the same arguments.
BRISK_RANDOM_FUNCTION double random_uniform(unsigned long seed, unsigned stream, long step, unsigned index) {
    return random_fraction(random_bits(seed, stream, step, index).word[0]);
}

#if !defined(__CUDACC_RTC__) && !defined(__OPENCL_VERSION__)
}  // namespace brisk
#endif

#endif

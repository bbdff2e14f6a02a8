# What a build needs, for conda: conda env create -f environment.yml && conda activate brisk && pip install .
name: brisk
channels: [conda-forge]
dependencies:
  - cxx-compiler
  - cmake
  - make
  - cereal
  - cli11
  - opencl-headers
  - fftw
  - fmt
  - libhwy
  - nlohmann_json
  - xxhash
  - zlib
  - python>=3.10
  - pip
  - numpy

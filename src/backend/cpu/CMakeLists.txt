brisk_layer(backend/cpu USES brisk_plan PRIVATE OpenMP::OpenMP_CXX)

brisk_layer(backend/gpu USES brisk_plan PRIVATE brisk_trace)

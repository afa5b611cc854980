// Builds the large targets of two-dimensional scenes. Each is named Target.

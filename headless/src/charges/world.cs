// Builds the large targets of the three-dimensional world. Each is named Target.

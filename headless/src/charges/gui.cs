// Builds the large targets of controls and action maps. Each is named Target.

"""One planner per primitive: each picks a shader variant and a grid."""

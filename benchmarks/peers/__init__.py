"""What users would run instead of yoke."""

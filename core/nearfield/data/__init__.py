"""Tables: reading them, preparing their numbers, and generating samples."""

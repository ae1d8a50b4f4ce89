"""What keeps work through a crash or an unexpected error."""

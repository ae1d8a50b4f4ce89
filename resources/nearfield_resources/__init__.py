"""The icon, samples, lessons and translations."""

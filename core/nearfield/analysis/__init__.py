"""Scene in, result out."""

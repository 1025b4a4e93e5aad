"""Sound and pictures: decoded, within limits."""

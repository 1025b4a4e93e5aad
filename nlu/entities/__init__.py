"""Finding entities: learned, listed and built in."""

"""One turn: a message in, a reply out."""

"""What a grid of cells holds, whatever file it came from. `reading` is the way in."""

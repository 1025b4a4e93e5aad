"""What the bot can do. Each skill proposes a reply, and acts only if it is chosen."""

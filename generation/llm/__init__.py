"""The operator's larger model: calling it, what it is asked, and how far it is believed."""

"""The sources of docs sites, read as their readers see the pages."""

"""The operators' web console: a module and a template for each page."""

"""Neural models: fetched, converted once, and run under one CPU budget."""

"""Questions over tables and RDF."""

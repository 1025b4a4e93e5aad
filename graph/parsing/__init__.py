"""From linked words to a query, in stages, keeping the best few drafts at each."""
